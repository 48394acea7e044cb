config-dropped = { $path } { $line }번째 줄: "{ $key }" 때문에 Claude Code가 파일 전체를 무시합니다. { $cause }.
    .remedy = 해당 설정을 고치세요. 그때까지 이 파일의 훅은 실행되지 않습니다.
config-unasked = Claude Code가 이 파일을 읽는지 확인하지 못했습니다: { $words }
    .remedy = `claude doctor`가 실행되는지 확인하세요.
export-occupied = { $path }에는 이미 다른 설치본이나 플러그인이 있습니다.
    .remedy = 별도의 디렉터리로 내보내세요.
not-an-export = { $path }에는 내보낸 설치본이 없습니다.
    .remedy = iris-setup export로 내보낸 디렉터리를 지정하세요.
destdir-scope = --destdir 옵션은 managed 범위에만 쓸 수 있습니다.
    .remedy = --scope managed와 함께 쓰세요.

restart-claude = 실행 중인 Claude Code 세션에는 몇 초 안에 반영됩니다.
exported-plugin = 불러오기: claude --plugin-dir { $path }
exported-settings = 이 파일을 SDK의 settings 옵션에 넘기거나 다음처럼 쓰세요: claude --settings { $path }
ask-scope = Claude Code: 어느 범위에 설치할까요?
scope-user = user: 나만, 모든 프로젝트에서
scope-project = project: 이 프로젝트를 쓰는 모든 사람 (설정 파일을 커밋해 공유)
scope-local = local: 나만, 이 프로젝트에서
scope-managed = managed: 이 컴퓨터의 모든 사용자, 사용자가 끌 수 없음 (root 필요)

missing-claude = claude 프로그램을 찾을 수 없습니다. Claude Code를 설치하면 훅이 적용됩니다.
    .remedy = npm install -g @anthropic-ai/claude-code
version-claude = Claude Code { $version }
entry-needs-args = 훅 항목의 인자가 "args"에 들어 있습니다(첫 위치: { $place }). Cursor, VS Code, Copilot CLI도 이 설정을 읽지만 "args"는 무시하므로, 그 프로그램에서는 정상적인 호출까지 차단됩니다.
    .remedy = { $command }
entry-fails-open = { $place }의 게이트에 "onFailure": "block" 설정이 없어, 게이트에 오류가 나면 호출이 그대로 실행됩니다.
    .remedy = { $command }
matcher-dead = { $place }의 matcher({ $matcher })에 맞는 도구가 없어 그 훅은 실행되지 않습니다.
    .remedy = 도구 이름을 정확히 적거나 mcp__server__.* 같은 패턴을 쓰세요.
hooks-disabled = { $path } { $line }번째 줄에 훅을 끄는 설정({ $key })이 있습니다.
    .remedy = 그 줄을 지우거나, 이 설정의 영향을 받지 않는 범위에 설치하세요: iris-setup install --host claude --scope managed
shell-hooks-disabled = 이 셸에 { $key } 변수가 설정되어 있어, 여기서 시작한 { $host }에서는 훅이 실행되지 않습니다.
    .remedy = 셸 시작 파일에서 이 변수를 지우고 다음을 실행하세요: unset { $key }
hooks-disabled-by-project = { $path } { $line }번째 줄에 { $key } 설정이 있습니다. Claude Code 2.1.358은 프로젝트 파일의 이 설정을 무시하지만, 다른 버전에서는 훅이 꺼질 수 있습니다.
    .remedy = 그 줄을 지우세요.
hooks-wrapped = { $path } { $line }번째 줄에 { $key } 설정이 있어, 훅의 실행 여부가 그 프로그램에 달려 있습니다.
    .remedy = 그 줄을 지우거나 다음 명령으로 확인하세요: iris-setup doctor --host claude --live
shell-hooks-wrapped = 이 셸에 { $key } 변수가 설정되어 있어, 훅의 실행 여부가 그 프로그램에 달려 있습니다.
    .remedy = 변수를 해제하거나 다음 명령으로 확인하세요: iris-setup doctor --host claude --live
gate-outranked = { $place }에 있는 게이트 사본이 대신 실행되는데, 이 사본은 일부 호출을 차단하지 못합니다.
    .remedy = 그 항목을 지우세요.
started-below = { $here }에서 시작한 세션은 { $path } 파일을 읽지 않아 게이트 없이 실행됩니다.
    .remedy = { $project }에서 Claude Code를 시작하거나, 모든 디렉터리에 적용되도록 설치하세요: iris-setup install --host claude --scope user
matcher-broken = { $place }의 matcher({ $matcher })가 JavaScript 정규식이 아니어서 그 훅은 실행되지 않습니다.
    .remedy = JavaScript 문법으로 고치세요. (?i) 대신 Bash|bash처럼 적습니다.
guard-missing = { $place }의 훅이 실행할 파일({ $path })이 없어 그 훅은 아무것도 막지 못합니다.
    .remedy = 스크립트를 복원하거나 그 훅을 지우세요.
guard-not-executable = { $place }의 훅이 실행할 파일({ $path })에 실행 권한이 없어 그 훅은 아무것도 막지 못합니다.
    .remedy = chmod +x로 실행 권한을 주세요.
managed-only = { $path } { $line }번째 줄에 allowManagedHooksOnly가 설정되어 이 범위의 훅은 실행되지 않습니다.
    .remedy = sudo iris-setup install --host claude --scope managed
rewriter = { $place }의 훅도 도구 출력을 바꿉니다. 나중에 끝나는 쪽이 적용되므로 마스킹이 풀릴 수 있습니다.
    .remedy = 둘 중 하나를 빼거나 matcher를 좁히세요.
host-too-old = Claude Code { $version } 버전은 { $feature ->
        [exec-form] 현재 훅이 등록된 형식을 지원하지 않습니다
        [output] 훅으로 도구 출력을 마스킹하는 기능을 지원하지 않습니다
       *[fail-closed] 게이트 시간 초과 시 차단과 스킬 인라인 셸 검사를 지원하지 않습니다
    }.
    .remedy = claude update && { $command }
check-hooks-disabled = 훅을 끄는 설정이 없습니다.
    .about = 프로젝트 설정의 `disableAllHooks`는 사용자 훅까지 끕니다. managed 훅만 영향을 받지 않습니다. 셸 환경이나 사용자 설정, `~/.claude.json`의 `env`에 있는 `CLAUDE_CODE_SIMPLE`과 `CLAUDE_CODE_SAFE_MODE`도 훅을 끕니다. 셸 환경의 `CLAUDE_CODE_RESTRICTED`도 마찬가지입니다. Codex에서는 `features.hooks = false`, Copilot CLI에서는 신뢰한 프로젝트의 `disableAllHooks`, OpenCode에서는 `OPENCODE_PURE` 설정이 훅을 끕니다.
    .fix = 설정을 지우세요. Claude Code에서는 `--scope managed`로 설치해도 됩니다.
check-managed-only = 이 범위의 훅이 허용되어 있습니다.
    .about = `allowManagedHooksOnly`는 사용자, 프로젝트, 플러그인 훅을 끕니다.
    .fix = 관리자에게 `--scope managed` 설치를 요청하세요.
check-reach = 여기서 시작한 세션에 게이트가 등록된 그대로 적용됩니다.
    .about = 하위 디렉터리에서 시작하면 프로젝트의 `settings.json`을 읽지 않습니다. 명령이 같은 항목이 둘이면 나중 것만 실행됩니다. 설정 파일에 쓸 수 있는 사람은 누구나 훅을 끌 수 있습니다.
    .fix = `--scope user`로 설치하거나, 다른 항목을 지우거나, 파일에 `chmod go-w`를 실행하세요.
check-installed-twice = 중복 설치된 훅이 없습니다.
    .about = 플러그인 훅은 설정 파일의 훅과 별도로, managed 훅은 사용자 훅과 별도로 실행됩니다.
    .fix = 하나만 남기고 제거하세요.
check-rewriters = 도구 출력을 바꾸는 다른 훅이 없습니다.
    .about = 두 훅이 같은 출력을 바꾸면 나중에 끝난 쪽만 적용되고 다른 쪽의 결과는 사라집니다.
    .fix = 하나를 빼거나 matcher가 겹치지 않게 하세요.
check-host-too-old = Claude Code가 필요한 기능을 모두 지원합니다.
    .about = 출력 변경은 2.1.121부터, 훅 실패 시 차단은 2.1.295부터 지원됩니다. 그보다 오래된 버전에는 바이너리가 없을 때도 차단하는 셸 형식으로 등록합니다.
    .fix = Claude Code를 업데이트하거나, 현재 버전이 지원하는 형식으로 다시 등록합니다.
