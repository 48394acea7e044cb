note-commit-settings = { $path } 파일을 커밋하세요. iris-setup을 설정하지 않은 동료에게는 실행할 명령을 안내하고, 설정을 마칠 때까지 도구 호출을 차단합니다.
hooks-elsewhere = { $path } { $line }번째 줄에서 { $key } 값을 바꾸고 있어서, 훅을 다른 디렉터리에서 찾게 됩니다.
    .remedy = 그 줄을 지우세요. Claude Code 디렉터리를 옮기려면 셸에서 CLAUDE_CONFIG_DIR을 설정한 뒤 다시 설치하세요.
runs-twice = { $path }에서도 같은 훅을 실행하고 있어서 판정, 기록, 감사가 모두 두 번씩 이루어집니다.
    .remedy = { $command }
