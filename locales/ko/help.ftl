# `--help` in Korean. The English is in the declarations: src/cli/args.rs and src/host/choosing/options.rs.
#
# A message is a command, and its attributes are its arguments, by long name or else by id. Those of `iris-setup` are the
# common options. `.details` follows the summary in `--help`, `.after-help` ends it, and `.OPTION-VALUE` explains a value.

iris-setup = AI 에이전트에 보안 훅을 설치하고 실제로 동작하는지 검증합니다. 터미널에서 명령 없이 실행하면 설치 마법사가 시작됩니다
    .after-help =
        종료 코드: 0은 완료 또는 정상(경고 포함), 1은 검사 실패·차단 대상 명령·변경 거부, 2는 사용법 오류입니다. 파일을 바꾸는 명령을 터미널이 아닌 곳에서 --yes 없이 실행해도 2로 끝납니다.

        기간은 90s, 10m, 1h30m, 2d처럼 적거나 초 단위 숫자로 적습니다. NO_COLOR를 설정하면 색을 쓰지 않습니다.
    .host = 대상 에이전트. 여러 번 지정할 수 있으며, all은 이 컴퓨터에 있는 모든 에이전트 [기본값: 훅이 설치된 에이전트. 처음 설치할 때는 all]
    .hermes-home = Hermes 디렉터리 [기본값: Hermes가 쓰는 위치]
    .profile = Hermes 프로필. 여러 번 지정할 수 있습니다 [기본값: 모든 프로필. install은 전에 고른 프로필, 없으면 전부]
    .all-profiles = 감사 프로필을 제외한 모든 Hermes 프로필. 나중에 만든 프로필도 포함합니다
    .auditor = 감사 프로필로 쓸 Hermes 프로필. 이전 감사 프로필에서는 iris-setup 훅과 스킬을 제거합니다 [기본값: iris]
    .scope = Claude Code 설정 범위 [기본값: 전에 고른 범위, 없으면 user]
    .destdir = 이미지에 넣을 수 있도록 managed 범위의 파일을 이 디렉터리 아래에 만듭니다
    .export = `export`로 이 디렉터리에 내보낸 Claude Code 설치본을 대상으로 합니다
    .yes = 확인을 묻지 않고 진행합니다
    .accept-hooks = iris-setup 훅의 실행에만 동의합니다. --yes에는 이 동의가 포함되지 않습니다
    .dry-run = 실제로 바꾸지 않고 변경될 부분만 보여 줍니다
    .json = 결과를 JSON 문서 하나로 출력합니다. 나머지 출력은 표준 오류로 보냅니다
    .config = 사용할 iris.toml. install과 export는 이 설정대로 설치하고, check는 이 정책으로 판정합니다. doctor는 정책이 이 파일과 다르면 실패합니다
    .lang = 표시 언어. install은 이 값을 저장합니다 [기본값: iris.toml, 없으면 로캘]
    .help = 도움말을 보여 줍니다(-h는 요약, --help는 전체)
    .version = 버전을 보여 줍니다

install = 훅을 설치하거나 업그레이드한 뒤 doctor를 실행합니다
    .details = 처음 실행할 때 아무것도 지정하지 않으면 이 컴퓨터의 모든 에이전트와 프로필을 보호합니다. 같은 명령을 다시 실행해도 바뀌는 것은 없습니다. 옵션은 `iris.toml`에 저장되며, 옵션 없이 `install`만 실행하면 전에 고른 에이전트, 프로필, 범위에 적용됩니다. 업그레이드하려면 새 바이너리로 `install`을 실행하세요. 그동안에도 게이트는 계속 동작하며, 동의 기록과 정책은 유지됩니다.
    .check = 아무것도 바꾸지 않고, 변경할 내용이 있으면 종료 코드 1로 끝납니다
    .live = 설치를 마친 뒤 doctor --live처럼 실제 에이전트로 검증합니다
    .create-profile = 지정한 프로필이 없으면 새로 만듭니다
    .local-auditor = 감사 프로필의 터미널 백엔드를 local로 바꿉니다. 이 컴퓨터에 접근할 수 있는 백엔드는 local뿐입니다
    .auditor-model-from = 감사 프로필에 모델이 없으면 이 프로필의 모델 설정과 자격 증명을 복사합니다
    .daily-audit = Hermes의 cron으로 매일 감사합니다. 끄려면 "off"를 지정하세요 [기본값: "0 9 * * *"]
    .no-plugin = Hermes 플러그인을 설치하지 않습니다
    .plugin = --no-plugin으로 뺐던 Hermes 플러그인을 다시 설치합니다
    .instructions-file = 신뢰할 수 없는 콘텐츠에 관한 안내문을 메모리 파일에 넣습니다. 지우려면 "off"를 지정하세요 [기본값: 해당 범위의 CLAUDE.md 또는 ./AGENTS.md]
    .cooldown = 모델 감사의 최소 간격(예: 30m) [기본값: 1h]
    .enable = 기능을 켭니다
    .disable = 기능을 끕니다

doctor = 훅이 제대로 보호하고 있는지 검사하고, 문제가 있으면 해결 방법을 알려 줍니다
    .details = 설정을 읽고, 에이전트와 같은 방식으로 등록된 게이트에 시험 호출을 보냅니다. 직접 만든 게이트라면 잘못 판정한 시험 호출을 보여 줍니다. 동의하지 않은 훅이나, iris-setup이 설치하지 않은 감사 스크립트와 보고서 전달 스크립트는 실행하지 않습니다.
    .fix = 안전하게 고칠 수 있는 문제를 고칩니다. 동의는 --accept-hooks를 붙이거나 질문에 직접 답해야 기록됩니다
    .live = 모의 모델로 실제 에이전트를 실행해 검증까지 합니다
    .strict = 경고도 실패로 처리합니다
    .verbose = 통과한 검사도 한 줄씩 보여 줍니다
    .explain = 해당 ID의 검사 항목을 설명합니다. "all"을 지정하면 문제 해결 문서 전체를 출력합니다

uninstall = iris-setup이 설치한 것만 제거합니다
    .details = 설치 후 바뀌지 않은 설정 파일은 원본 그대로 복원됩니다. `iris.toml`처럼 여러 프로필이 함께 쓰는 파일은 마지막 프로필에서 훅을 제거할 때 백업한 뒤 삭제합니다. 보고서, 로그, 백업, 되돌리기용 사본은 `--purge`를 붙이지 않으면 남겨 둡니다. 여러 에이전트가 함께 쓰는 파일은 마지막 에이전트에서 제거할 때 삭제합니다.
    .purge = 마지막 프로필에서 훅을 제거할 때 보고서, 로그, 백업, 되돌리기용 사본도 삭제합니다

check = 명령을 실행하지 않고 게이트의 판정만 보여 줍니다
    .details = 종료 코드는 통과면 0, 차단이나 확인 요청이면 1, 판정할 수 없으면 2입니다. 현재 셸이 명령을 해석하지 않도록 따옴표로 감싸 인자 하나로 넘기세요. 여러 에이전트에 설치되어 있을 때 `--host`를 지정하지 않으면 기본 에이전트의 정책을 씁니다. `--file`의 줄에 "expect"가 있으면 모든 줄이 예상과 일치할 때 0으로 끝납니다.
    .command = 판정할 명령. 따옴표로 감싸 -- 뒤에 적는 것이 좋습니다
    .file = 파일의 내용을 판정합니다. 명령을 한 줄에 하나씩 적거나 "command", "write", "tool" 키가 있는 JSON Lines로 적습니다. -는 표준 입력입니다
    .cwd = 명령이 실행된다고 가정할 디렉터리 [기본값: 현재 디렉터리]

allow = 차단된 호출을 한 번 또는 일정 기간 허용합니다. ID를 생략하면 예외 목록을 보여 줍니다
    .details = 예외는 명령을 어떻게 적든 차단된 그 동작에만 적용되며, 호출의 나머지 부분은 계속 검사합니다. 동작을 정확히 알 수 없을 때는 똑같은 호출에만 적용됩니다. ID는 차단 사유나 `log --blocked`에서 확인할 수 있습니다. 에이전트가 `allow`를 실행하려 하면 게이트가 차단하며, `allow` 자체도 에이전트 안에서는 실행되지 않습니다.
    .id = 로그에 있는 차단 ID 또는 "last"
    .once = 한 시간 안에 한 번만 허용합니다(기본 동작)
    .for = 지정한 기간 동안 허용합니다(예: 30m)
    .always = iris.toml에 항목을 추가해 영구적으로 허용합니다
    .list = 예외 목록과 최근 차단 내역을 보여 줍니다
    .revoke = 예외를 철회합니다. "all"을 지정하면 모두 철회합니다

log = 판정, 도구 호출, 감사 기록을 보여 줍니다
    .details = 비밀 값은 마스킹됩니다. 로그를 읽을 수 없거나 훅이 로그를 기록하지 못하는 상태라면 실패로 끝납니다.
    .blocked = 게이트가 차단한 호출만 보여 줍니다. 관찰 모드에서는 차단 대상이었던 호출을 보여 줍니다
    .event = 이 종류의 기록만 보여 줍니다
    .event-gate = 게이트의 판정
    .event-tool = 실행된 호출
    .event-goal = 서브에이전트가 받은 목표
    .event-guard = 마스킹되거나 차단된 프롬프트와 출력
    .event-undo = Git으로 복구할 수 없는 파일이 삭제되었거나 그것을 되돌린 기록
    .event-answer = 질문에 대한 사용자의 답
    .event-exception = 예외의 허용과 철회
    .event-policy = `iris.toml`의 변경
    .event-fault = 훅이 제대로 동작하지 못한 경우
    .rule = 이 규칙의 기록만 보여 줍니다
    .tool = 이 도구의 기록만 보여 줍니다
    .session = 이 대화나 서브에이전트의 기록만 보여 줍니다
    .project = 이 디렉터리와 그 아래에서 한 일만 보여 줍니다
    .since = 이때 이후의 기록만 보여 줍니다. 날짜, 요일, "어제", 또는 2h 같은 기간을 적습니다
    .until = 이때까지의 기록만 보여 줍니다. 날짜를 적으면 그날 전체가 포함됩니다
    .limit = 보여 줄 최근 기록의 개수. 0이면 모두 보여 줍니다 [기본값: 30, --timeline에서는 전체]
    .timeline = 대화별로 전송, 삭제, 설치한 것과 사용자의 결정을 시간순으로 보여 줍니다
    .probes = doctor --live의 시험 호출도 보여 줍니다. --json에는 항상 들어 있습니다
    .follow = 새 기록을 계속 출력합니다. --json과 함께 쓰면 JSON Lines로 출력합니다
    .summary = 최근 일주일 또는 --since로 지정한 기간의 기록을 프로필이나 프로젝트별로 요약합니다

audit = 내장 감사를 지금 실행합니다
    .details = 따로 지정하지 않으면 모든 프로필과 프로젝트가 대상입니다. 이미 보고한 문제까지 포함해 심각한 것부터 모두 보여 줍니다.
    .model = 감사 간격과 관계없이, 보호 중인 프로필이나 현재 프로젝트에 모델 감사도 실행합니다
    .since = 로그에서 살펴볼 기간
    .project = 이 프로젝트만 감사합니다(프로젝트를 쓰는 에이전트 전용)
    .strict = 문제가 발견되면 종료 코드 1로 끝납니다

reports = 감사 보고서의 목록이나 내용을 보여 줍니다
    .details = 대화에 전달되었는지와 관계없이 일일 감사 보고서까지 모두 보여 줍니다.
    .id = 보고서 ID, ID의 앞부분 또는 "last"
    .dismiss = 보고서를 대화에 전달하지 않습니다. 목록에는 남습니다

undo = 호출이 삭제하거나 덮어쓴 파일을 보여 주거나 되돌립니다
    .details = 되돌리기 전에 변경될 내용을 먼저 보여 줍니다. 아무것도 삭제하지 않고 덮어쓰는 내용은 따로 보관하므로, 되돌린 것도 다시 되돌릴 수 있습니다. 되돌리지 못한 파일이 있으면 종료 코드는 1입니다.
    .id = 목록의 ID, ID의 앞부분 또는 "last"
    .paths = 이 파일이나 디렉터리만 되돌립니다

restore = 백업 목록을 보여 주거나 백업을 복원합니다
    .details = 백업은 최근 20개까지 보관합니다. 한 번의 실행으로 여러 에이전트에 만든 백업은 ID가 같고 함께 복원됩니다. 복원하기 전에 변경될 내용을 먼저 보여 줍니다. 설치할 때 새로 만든 파일은 그대로 남으니, 설치를 되돌리려면 `uninstall`을 쓰세요.
    .id = 백업 ID, ID의 앞부분 또는 "last"

export = Claude Code 훅을 플러그인이나 SDK 프로그램용 설정 파일로 내보냅니다
    .format = 내보낼 형식
    .directory = 내보낼 디렉터리. 다른 설치본이나 플러그인이 없어야 합니다

completions = 셸 자동 완성 스크립트를 출력합니다
    .shell = 대상 셸

man = 매뉴얼 페이지를 출력합니다

help = 전체 도움말이나 지정한 명령의 도움말을 보여 줍니다

# The words that the argument parser adds.
labels =
    .usage = 사용법:
    .commands = 명령:
    .arguments = 인자:
    .options = 옵션:
    .common-options = 공통 옵션:
    .default = 기본값:
    .values = 가능한 값:

mistakes =
    .unknown-command = 알 수 없는 명령입니다: { $argument }
    .unknown-argument = 알 수 없는 옵션이거나 필요 없는 인자입니다: { $argument }
    .missing-argument = 필요한 인자가 빠졌습니다: { $argument }
    .missing-value = { $argument } 옵션에는 값이 필요합니다.
    .invalid-value = { $argument }에 쓸 수 없는 값입니다: { $value }
    .repeated = { $argument } 옵션은 한 번만 쓸 수 있습니다.
    .conflict = 함께 쓸 수 없습니다: { $argument }, { $other }
    .not-a-number = 0 이상의 정수를 적으세요.
    .similar = 비슷한 이름:
    .see-help = 자세한 내용은 --help로 확인하세요.
