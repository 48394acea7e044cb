manual-description =
    iris-setup은 위험한 도구 호출을 차단하고, 비밀 값을 모델에 숨기고, 끝난 작업을 감사하는 훅을 설치합니다.
    doctor는 훅이 제대로 보호하는지 검사하고, 실제 에이전트를 실행해 검증할 수도 있습니다.
manual-options = 아래 옵션은 명령 앞뒤 어디에나 쓸 수 있습니다. 기간은 90s, 10m, 1h30m, 2d 또는 초 단위 숫자로 씁니다.
manual-common = 공통 옵션: { $options }.

manual-exit-done = 완료했거나 정상입니다. --strict를 쓰지 않았다면 경고가 있어도 됩니다.
manual-exit-failed = 검사에 실패했거나, 게이트가 명령을 멈추거나, 변경이 거부되었거나, install --check가 바꿀 내용을 찾았습니다.
manual-exit-usage = 사용법이 틀렸습니다. 파일을 바꾸는 명령을 터미널도 --yes도 없이 실행했거나 check가 판정하지 못한 경우도 해당합니다.

manual-variable-home = { $host } 디렉터리입니다. FILES에 나온 위치 대신 씁니다.
manual-variable-session = { $host } 에이전트가 시작한 셸에 설정됩니다. 이런 셸에서는 allow로 예외를 추가할 수 없습니다.
manual-variable-off = { $host }에서 훅을 끄거나 덮어쓸 수 있는 변수입니다. doctor도 같은 값으로 실행하세요.
manual-variable-path = 에이전트 프로그램을 찾을 경로입니다. 없으면 ~/.local/bin에서 찾고, 상대 경로는 건너뜁니다.
manual-variable-language = --lang이나 iris.toml에 언어가 없으면, 이 중 처음으로 설정된 변수에 따라 한국어나 영어를 씁니다.
manual-variable-colour = 색을 끕니다.
manual-variable-columns = 줄을 바꿀 너비입니다.
manual-variable-zone = 화면에 표시할 시각의 시간대입니다. 저장된 시각과 JSON은 UTC입니다.
manual-variable-runtime = 마스킹된 값의 원본을 몇 시간 동안 보관하는 곳입니다. 없으면 /dev/shm이나 임시 디렉터리를 씁니다.
manual-variable-temporary = 임시 디렉터리입니다. 쓸 수 없으면 /tmp를 씁니다.

manual-files = DIR은 에이전트의 디렉터리입니다.
manual-file-host = { $host } 디렉터리입니다. 훅은 { $settings } 파일에 등록됩니다.
manual-file-system = 관리자의 { $host } 설정입니다. 사용자 설정보다 우선합니다.
manual-file-policy = 정책입니다. 훅이 호출될 때마다 읽습니다.
manual-file-binary = 훅이 실행하는 이 프로그램의 복사본입니다.
manual-file-receipt = 설치한 파일과 체크섬의 기록입니다.
manual-file-backups = restore와 uninstall이 되돌릴 때 쓰는 백업입니다.
manual-file-exceptions = allow로 추가한 예외입니다.
manual-file-log = 로그입니다. 한 줄에 JSON 객체가 하나씩 있습니다.
manual-file-reports = 감사 보고서입니다.
manual-file-state = 훅이 호출 사이에 기억하는 내용과 검증 기록입니다.

manual-example-install = 묻지 않고 { $host }에 훅을 설치하거나 업그레이드합니다.
manual-example-prove = 실제 에이전트를 실행해 훅이 보호하는지 검증합니다. 토큰은 쓰지 않습니다.
manual-example-check = 명령을 실행하지 않고 게이트의 판정만 봅니다.
manual-example-log = 최근 두 시간 동안 차단된 호출을 봅니다.
manual-example-allow = 마지막으로 차단된 호출을 30분 동안 허용합니다.
manual-example-uninstall = 제거하면 무엇이 삭제되는지 봅니다.
