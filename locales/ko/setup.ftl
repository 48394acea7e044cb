note-commit-settings = { $path } 파일을 커밋하세요. iris-setup을 설정하지 않은 동료에게는 실행할 명령을 안내하고, 설정을 마칠 때까지 도구 호출을 차단합니다.
hooks-elsewhere = { $path } { $line }번째 줄에서 { $key } 값을 바꾸고 있어서, 훅을 다른 디렉터리에서 찾게 됩니다.
    .remedy = 그 줄을 지우세요. Claude Code 디렉터리를 옮기려면 셸에서 CLAUDE_CONFIG_DIR을 설정한 뒤 다시 설치하세요.
runs-twice = { $path }에서도 같은 훅을 실행하고 있어서 판정, 기록, 감사가 두 번씩 이루어집니다.
    .remedy = { $command }
read-only-mount = { $path } 파일이 읽기 전용 파일 시스템에 있습니다.
    .remedy = 마운트된 원본 파일을 고치거나, 쓰기 가능하게 마운트하세요.
read-only-leaving =
    { $path } 파일이 읽기 전용이라 그 안의 훅 항목을 지울 수 없습니다. 아무것도 제거하지 않았습니다.
    .remedy =
        이 파일을 만드는 원본에서 아래 줄을 지우거나 파일을 쓰기 가능하게 바꾼 뒤, 명령을 다시 실행하세요.
        { $lines }
note-scripts-return = 직접 만든 스크립트와 그 훅 항목, 동의 기록을 되돌려 놓습니다.
note-scripts-stay = 다른 프로필이 같은 이름의 iris-setup 스크립트를 계속 쓰므로, 직접 만든 훅 항목은 되돌리지 않습니다. 되돌리려면 모든 프로필에서 한 번에 제거하세요.
file-by-hand = { $path }: 직접 만든 파일입니다. iris-setup 것으로 바꾸면 무엇을 잃게 되는지 먼저 알려 줍니다.
    .remedy = { $command }
ask-donor = { $to } 프로필에 모델이 없습니다. 어느 프로필의 모델 설정과 자격 증명을 복사할까요?
donor-none = 복사하지 않고 직접 설정하겠습니다
auditor-renamed = 감사 프로필의 이름이 바뀌어({ $auditor } → { $now }) 모델 감사를 실행할 수 없습니다.
    .remedy = { $command }
note-own-policy-kept = 개인 정책({ $own })은 그대로 둡니다. 지정한 정책에서 게이트를 더 엄격하게 하는 설정만 { $path }에 기록하니, 이 파일을 커밋하세요.
adopt-found = 직접 만든 스크립트를 찾았습니다: { $scripts }. iris-setup의 스크립트로 바꾸며, `iris-setup uninstall`로 되돌릴 수 있습니다.
adopt-cooldown = 그대로 가져옵니다: 감사 간격 { $cooldown }.
adopt-no-cooldown = 스크립트에서 감사 간격을 찾지 못해 1시간으로 둡니다. 바꾸려면 --cooldown 옵션을 쓰세요.
adopt-rules = 기존 게이트가 막던 명령을 계속 막도록 다음 규칙을 켭니다: { $items }.
adopt-denied = 차단 규칙(gate.deny)으로 가져옵니다: { $items }.
adopt-lost = 잃게 되는 규칙입니다. 기존 게이트는 다음 문구가 든 명령을 막지만 새 게이트는 막지 않습니다: { $items }.
adopt-rest = 그 밖의 규칙과 동작은 가져오지 않습니다. 유지할 규칙은 { $path }의 [[gate.deny]]에 추가하세요.
would-unprotect = { $sites }에서 지금 동작 중인 훅을, 동의를 받지 못해 동작하지 않을 훅으로 바꾸게 됩니다. 아무것도 바꾸지 않았습니다.
    .remedy = --accept-hooks 옵션을 붙여 다시 실행하세요.
keys-yes-no = (Y/n)
keys-no-default = (y/n)
keys-yes-no-diff = (Y/n, 자세히 보려면 d)
keys-again = y 또는 n을 누르세요.
answer-yes = 예
answer-no = 아니요
