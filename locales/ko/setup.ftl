note-commit-settings = { $path } 파일을 커밋하세요. iris-setup을 설정하지 않은 동료에게는 실행할 명령을 안내하고, 설정을 마칠 때까지 도구 호출을 차단합니다.
hooks-elsewhere = { $path } { $line }번째 줄에서 { $key } 값을 바꾸고 있어서, 훅을 다른 디렉터리에서 찾게 됩니다.
    .remedy = 그 줄을 지우세요. Claude Code 디렉터리를 옮기려면 셸에서 CLAUDE_CONFIG_DIR을 설정한 뒤 다시 설치하세요.
runs-twice = { $path }에서도 같은 훅을 실행하고 있어서 판정, 기록, 감사가 모두 두 번씩 이루어집니다.
    .remedy = { $command }
read-only-mount = { $path } 파일이 읽기 전용 파일 시스템에 있습니다.
    .remedy = 마운트된 원본 파일을 고치거나, 쓰기 가능하게 마운트하세요.
read-only-leaving =
    { $path } 파일이 읽기 전용이라 그 안의 훅 항목을 지울 수 없습니다. 아무것도 제거하지 않았습니다.
    .remedy =
        이 파일을 만드는 원본에서 아래 줄을 지우거나 파일을 쓰기 가능하게 바꾼 뒤, 명령을 다시 실행하세요.
        { $lines }
note-scripts-return = 직접 만든 스크립트와 그 훅 항목, 실행 허용 기록을 되돌려 놓습니다.
note-scripts-stay = 다른 프로필이 같은 이름의 iris-setup 스크립트를 계속 쓰므로, 직접 만든 훅 항목은 되돌리지 않습니다. 되돌리려면 모든 프로필에서 한 번에 제거하세요.
file-by-hand = { $path }: 직접 만든 파일입니다. iris-setup 것으로 바꾸면 무엇을 잃게 되는지 먼저 알려 줍니다.
    .remedy = { $command }
