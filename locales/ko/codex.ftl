restart-codex = 변경 사항이 적용되도록 실행 중인 Codex 세션을 다시 시작하세요.
missing-codex = codex 프로그램을 찾을 수 없습니다. Codex를 설치하면 훅이 적용됩니다.
    .remedy = npm install -g @openai/codex
version-codex = Codex { $version }
codex-not-loaded = Codex가 { $path }의 훅을 불러오지 않습니다.
    .remedy = Codex가 알려 준 문제를 고치세요. 알려 준 내용이 없으면 훅을 끄는 설정이 있는지 확인하세요: codex features list
trust-missing = { $path }에 { $events } 훅의 신뢰 기록이 없어 Codex가 경고 없이 건너뜁니다.
    .remedy = { $command } --accept-hooks
trust-unasked = Codex가 어떤 훅을 신뢰하는지 확인하지 못했습니다.
    .remedy = `codex app-server`가 실행되는지 확인하거나 다음 명령으로 훅을 시험하세요: iris-setup doctor --host codex --live
shell-input-open = Codex는 셸을 띄운 뒤 명령을 입력할 수 있으며, 이 입력은 훅을 거치지 않습니다.
    .remedy = 대화형 프로그램을 포기하고 이 경로를 막으려면: { $command }
check-hook-trust = Codex가 훅을 신뢰합니다.
    .about = Codex는 `hooks.json`에서의 위치와 체크섬이 `config.toml`에 기록된 훅만 실행합니다. 항목을 고치거나, 그 위에 다른 항목을 넣거나, 디렉터리를 옮기면 신뢰가 풀리는데 `codex exec`는 이를 알리지 않습니다. doctor는 Codex에 직접 물어 확인합니다.
    .fix = iris-setup의 훅에 대해서만 신뢰를 기록합니다.
check-shell-input = Codex가 실행 중인 셸에 입력할 수 없습니다.
    .about = 모델이 실행 중인 프로그램에 입력하는 내용은 훅을 거치지 않습니다. `[features]`에 `unified_exec_tty = false`를 두면 막을 수 있지만 대화형 프로그램도 쓸 수 없게 됩니다.
    .fix = `iris-setup install --host codex --enable lock-shell-input`으로 한 번 선택하세요. 나중에 설정이 지워지면 다시 기록합니다.
