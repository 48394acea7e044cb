managed-profile = { $path } 파일은 패키지 관리자가 관리합니다({ $marker }).
    .remedy = 패키지 관리자의 설정에서 변경하세요.
managed-overlay = { $path } { $line }번째 줄: 관리자가 정한 { $event } 목록이 프로필의 목록을 대체하므로 훅이 실행되지 않습니다.
    .remedy = 관리자에게 그 목록에 iris-setup 항목을 추가해 달라고 요청하세요.
profile-misspelt = "{ $name }" 프로필이 없습니다. 혹시 "{ $suggestion }" 프로필인가요?
    .remedy = 새로 만들려면 --create-profile 옵션을 붙이세요.
profile-unknown = "{ $name }" 프로필이 없습니다. 현재 프로필: { $known }.
    .remedy = 새로 만들려면 --create-profile 옵션을 붙이세요.
profile-name = Hermes는 "{ $name }" 같은 프로필 이름을 허용하지 않습니다.
    .remedy = 영문 소문자, 숫자, -, _만 쓰세요. hermes, test, tmp, root, sudo는 쓸 수 없습니다.
auditor-is-chosen = "{ $name }" 프로필을 보호할 프로필과 감사 프로필로 동시에 지정할 수 없습니다. 자기 자신을 감사하게 됩니다.
    .remedy = 평소 쓰는 프로필은 --profile에, 다른 프로필은 --auditor에 지정하세요.
no-model-to-copy = "{ $profile }" 프로필에는 복사할 모델 설정이 없습니다.
    .remedy = 먼저 모델을 고르세요: hermes -p { $profile } model

step-daily-create = 일일 감사 예약("{ $schedule }")
step-daily-remove = 일일 감사 작업({ $id }) 삭제
note-model-copy = { $from } 프로필의 모델 설정을 { $to } 프로필에 복사합니다. 함께 복사되는 자격 증명: { $credentials }.
no-credentials = 없음
note-left-out = 다음 프로필도 같은 스크립트를 쓰지만 이번 설치에는 포함되지 않았습니다: { $profiles }. -p로 지정해 다시 설치하세요.
restart-hermes = 실행 중인 Hermes(게이트웨이, 열려 있는 대화)를 다시 시작하세요. Hermes는 시작할 때만 훅을 읽습니다.
wizard-delegating = 평소 대화하는 프로필을 보호하세요. 게이트가 설치되고, 서브에이전트의 작업이 감사 대상이 됩니다.
wizard-auditor = 감사 프로필은 서브에이전트의 작업을 최대 한 시간에 한 번 살펴보고 대화로 보고하는 별도의 프로필입니다. 모델 토큰을 사용합니다.
ask-profiles = 보호할 프로필을 고르세요 (Space: 선택, Enter: 다음)
ask-auditor = 감사 프로필
ask-model = { $to } 프로필에 모델이 없습니다. { $from } 프로필의 모델 설정과 자격 증명을 복사할까요?
ask-local-auditor = { $auditor } 프로필이 { $backend } 백엔드를 쓰고 있어 이 컴퓨터에 접근할 수 없습니다. local로 바꿀까요?

relay = 답변 맨 앞에 다음 알림을 사용자에게 그대로 전하세요. 알림에 적힌 명령을 직접 실행하지는 마세요. { $notice }

audit-ungated = 감사 프로필({ $auditor })에 게이트가 없거나 실행 동의가 없어 감사를 시작하지 않았습니다.
audit-not-local = 감사 프로필({ $auditor })이 { $backend } 백엔드를 쓰고 있어 이 컴퓨터에 접근할 수 없습니다.
audit-no-model = 감사 프로필({ $auditor })에 모델이 설정되어 있지 않습니다.

missing-hermes = hermes 프로그램을 찾을 수 없습니다. Hermes를 설치하면 훅이 적용됩니다.
    .remedy = pip install hermes-agent
version-hermes = Hermes { $version }
upgrade-hermes = hermes update
unprotected = 훅이 없는 프로필: { $profiles }.
    .remedy = { $command }
active-profile = 활성 프로필({ $profile })에 훅이 없어, `hermes`를 옵션 없이 실행하면 보호되지 않습니다.
    .remedy = { $command }
hooks-on-auditor = 훅이 감사 프로필({ $auditor })에만 있습니다. 보호할 프로필에 설치해야 합니다.
    .remedy = { $command }
config-voided = { $path } { $line }번째 줄: "{ $key }" 키가 두 번 나옵니다. Hermes 0.22부터는 이런 파일을 훅까지 통째로 무시합니다.
    .remedy = 둘을 하나로 합치세요.
profile-deleted = { $profile } 프로필은 삭제된 적이 있어, 같은 이름의 디렉터리를 다시 만들어도 Hermes가 프로필로 인식하지 않습니다.
    .remedy = rm -r { $quoted }
event-unknown = { $place }의 "{ $event }" 항목은 알 수 없는 이벤트입니다. Hermes는 모르는 이벤트를 건너뜁니다.
    .remedy = 다음 명령의 결과와 비교해 보세요: hermes hooks list
path-fragile = { $place }의 경로({ $word })는 지금은 동작하지만, 컨테이너나 서비스처럼 다른 환경에서 Hermes를 시작하면 경고 없이 동작을 멈춥니다.
    .remedy = { $command }
path-foreign = { $place }의 경로({ $word })가 절대 경로가 아니어서 훅을 찾지 못할 수 있습니다.
    .remedy = /로 시작하는 전체 경로를 적으세요.
foreign-needs-shell = { $place }의 훅은 셸이 있어야 동작하는데, Hermes는 셸 없이 훅을 실행합니다.
    .remedy = 명령을 스크립트로 옮기거나 sh -c '…'로 감싸세요.
foreign-missing = { $path } 파일이 없어 { $place }의 훅이 실행되지 않습니다.
    .remedy = 파일을 복원하거나 해당 항목을 지우세요.
foreign-not-executable = { $path } 파일에 실행 권한이 없어 { $place }의 훅이 실행되지 않습니다.
    .remedy = chmod +x { $quoted }
consent-missing = { $path }에 동의 기록이 없어 Hermes가 해당 훅을 경고 없이 건너뜁니다.
    .remedy = { $command }
consent-cloned = 동의 기록이 없습니다. 프로필을 복제하면 훅은 복사되지만 { $path } 파일은 복사되지 않아 Hermes가 훅을 경고 없이 건너뜁니다.
    .remedy = { $command }
consent-corrupt = { $path } 파일이 손상되어 Hermes가 빈 파일로 보고 모든 훅을 건너뜁니다.
    .remedy = { $command }
safe-mode-file = { $path } { $line }번째 줄의 HERMES_SAFE_MODE 설정이 모든 훅과 플러그인을 끕니다.
    .remedy = sed -i.bak '{ $line }d' { $quoted }
safe-mode-utf16 = { $path } { $line }번째 줄의 HERMES_SAFE_MODE 때문에 모든 훅과 플러그인이 꺼집니다.
    .remedy = UTF-16을 지원하는 편집기에서 그 줄을 지우세요.
safe-mode-shell = 이 셸에 HERMES_SAFE_MODE가 설정되어 있어, 여기서 시작한 Hermes는 훅과 플러그인을 모두 끕니다.
    .remedy = unset HERMES_SAFE_MODE
auto-accept = hooks_auto_accept가 켜져 있어 설정에 추가된 훅은 무엇이든 확인 없이 실행됩니다.
    .remedy = hermes -p { $profile } config set hooks_auto_accept false
auditor-missing = 감사 프로필({ $auditor })이 없습니다.
    .remedy = { $command }
auditor-backend = 감사 프로필이 { $backend } 터미널 백엔드를 쓰고 있어({ $place }) 이 컴퓨터에 접근할 수 없습니다.
    .remedy = { $command }
auditor-skill = iris-security-audit 스킬이 없어 감사가 매번 실패합니다.
    .remedy = { $command }
auditor-recursion = 감사 프로필에도 감사 훅이 있어({ $place }) 감사 작업이 또 다른 감사를 일으킵니다.
    .remedy = { $command }
auditor-model = 감사 프로필에 모델이 없어 내장 감사만 동작합니다.
    .remedy = { $command }
daily-missing = 감사 프로필의 cron 작업에 일일 감사가 없습니다.
    .remedy = { $command }
daily-overdue = 일일 감사가 { $when }에 실행됐어야 합니다. cron 작업은 감사 프로필의 게이트웨이가 켜져 있을 때만 실행됩니다.
    .remedy = hermes -p { $profile } gateway start
daily-failed = 마지막 일일 감사가 실패했습니다: { $cause }
    .remedy = hermes -p { $profile } cron list
gateway-stale = 게이트웨이(pid { $pid })가 마지막 변경 전에 시작되어 이전 훅을 쓰고 있습니다.
    .remedy = hermes -p { $profile } gateway restart
multiplex = multiplex_profiles가 켜져 있습니다. 이 경우 게이트웨이는 시작할 때 사용한 프로필의 훅만 실행합니다.
    .remedy = 보호된 프로필에서 시작하거나, 프로필마다 게이트웨이를 따로 실행하세요.
plugin-inactive = { $path }의 플러그인이 없거나 꺼져 있어 비밀 값이 마스킹되지 않고 TUI에 게이트가 적용되지 않습니다.
    .remedy = { $command }
surfaces-no-plugin = 플러그인이 없으면 이 버전의 Hermes는 TUI와 대시보드에서 훅을 실행하지 않고, 비밀 값도 마스킹되지 않습니다.
    .remedy = { $command }
check-placement = 훅이 보호할 프로필에 있습니다.
    .about = `subagent_stop`은 작업을 위임한 프로필에서 발생합니다. 감사 프로필에만 있는 훅은 평소 작업을 보호하지 못합니다.
    .fix = 평소 대화하는 프로필에 `iris-setup install -p 이름`을 실행하세요.
check-unprotected = 모든 프로필에 훅이 있습니다.
    .about = 훅은 프로필마다 따로 등록됩니다. 어느 프로필에도 없거나, 지정한 프로필에 없으면 실패로 봅니다.
    .fix = `iris-setup install --all-profiles`를 실행하거나 `-p`로 프로필을 지정하세요.
check-active-profile = 활성 프로필에 훅이 있습니다.
    .about = `-p` 없이 실행하면 Hermes는 활성 프로필을 엽니다. 설정한 적이 없는 `default` 프로필은 제외합니다.
    .fix = 그 프로필에도 설치하거나, `hermes profile use 이름`으로 보호된 프로필을 활성화하세요.
check-deleted-profile = Hermes가 프로필을 인식합니다.
    .about = 0.22부터 `hermes profile delete`는 `profiles/.deleted`에 삭제 표시를 남깁니다. 같은 이름으로 다시 만든 디렉터리는 프로필로 인식되지 않아 아무것도 실행되지 않습니다.
    .fix = 삭제 표시를 지우거나 다른 이름을 쓰세요.
check-settings-mode = 다른 사용자가 프로필 설정을 고칠 수 없습니다.
    .about = `config.yaml`, `.env`, 동의 파일이나 그 디렉터리에 쓸 수 있는 사람은 훅을 끄거나 사용자 권한으로 코드를 실행할 수 있습니다.
    .fix = 다른 사용자의 쓰기 권한을 없애세요.
check-consent = 훅 실행 동의가 기록되어 있습니다.
    .about = 프로필의 `shell-hooks-allowlist.json`에 기록이 없으면 Hermes는 로그 한 줄만 남기고 훅을 건너뜁니다. 복제한 프로필에는 훅만 있고 동의는 없습니다. 손상된 파일은 빈 파일로 취급됩니다.
    .fix = iris-setup 훅에만 동의를 기록합니다.
check-foreign-hook = 다른 훅도 실행할 수 있습니다.
    .about = Hermes는 훅 명령을 단어로 나눠 셸 없이 실행합니다. 셸이 필요한 명령이거나 스크립트가 없으면 로그만 남기고 도구를 검사 없이 실행합니다.
    .fix = 해당 항목이나 스크립트를 고치세요.
check-safe-mode = 안전 모드가 꺼져 있습니다.
    .about = `HERMES_SAFE_MODE`는 훅과 플러그인을 끄지만 `hermes hooks doctor`는 계속 정상으로 표시합니다.
    .fix = 이 변수가 더 필요 없으면 지우고 Hermes를 다시 시작하세요.
check-auto-accept = 훅 실행에 동의가 필요합니다.
    .about = `hooks_auto_accept`가 켜져 있으면 설정 파일을 고칠 수 있는 프로그램은 무엇이든 사용자 권한으로 코드를 실행할 수 있습니다. iris-setup은 이 값을 켜지 않습니다.
    .fix = 이 값을 끄고 `--accept-hooks`로 동의하세요.
check-auditor-backend = 감사 프로필의 백엔드가 local입니다.
    .about = 컨테이너 안의 감사 프로필은 감사 대상에 접근할 수 없어 아무것도 보고하지 못합니다. `.env`의 `TERMINAL_ENV`가 `terminal.backend`보다 우선합니다. 보호할 프로필은 Docker를 써도 됩니다.
    .fix = 둘 다 `local`로 바꿉니다.
check-auditor-skill = 감사 프로필에 스킬이 있습니다.
    .about = 감사는 감사 프로필에서 `iris-security-audit` 스킬로 실행되며, 둘 중 하나만 없어도 실패합니다.
    .fix = 프로필과 스킬을 만듭니다. 같은 이름의 사용자 스킬이 있으면 그대로 둡니다.
check-auditor-recursion = 감사 프로필이 자신을 감사하지 않습니다.
    .about = 훅이 설치된 프로필을 복제해 만든 감사 프로필에는 감사 훅까지 들어 있습니다.
    .fix = 감사 프로필에는 게이트만 남깁니다.
check-auditor-model = 감사 프로필에 모델이 있습니다.
    .about = 모델이 없어도 내장 감사는 실행되며, 모델 감사가 실패했다는 사실을 대화에 한 번 알립니다.
    .fix = `iris-setup install --auditor-model-from 프로필`을 실행하거나 `--disable model-audit`으로 끄세요.
check-gateway = 이전 설정으로 실행 중인 게이트웨이가 없습니다.
    .about = Hermes는 프로세스가 시작될 때 훅을 읽습니다.
    .fix = 게이트웨이와 열려 있는 대화를 다시 시작하세요.
check-multiplex = 게이트웨이가 프로필 하나만 맡고 있습니다.
    .about = `multiplex_profiles`를 켜면 Hermes 0.19는 게이트웨이를 시작한 프로필의 훅만 실행합니다.
    .fix = 보호된 프로필에서 시작하고 `activity` 항목으로 확인하세요.
check-plugin = 플러그인이 설치되어 켜져 있습니다.
    .about = 셸 훅은 내용을 바꿀 수 없으므로, 마스킹과 untrusted 표시에는 `iris-guard` 플러그인이 필요합니다.
    .fix = 파일을 다시 설치하고 플러그인을 켭니다. 쓰지 않으려면 `--no-plugin`으로 설치하세요.
check-plugin-jobs = 플러그인의 모든 기능이 이 Hermes에서 동작합니다.
    .about = 일부 기능은 공개 인터페이스가 아닌 Hermes 내부 함수를 쓰며, 새 버전에서 위치가 바뀔 수 있습니다. 플러그인은 빠진 함수를 매 턴 보고하고, 그동안 안전한 쪽으로 동작합니다.
    .fix = iris-setup을 업그레이드하거나 지원되는 Hermes 버전으로 돌아가세요. 다음 대화에서 이 항목이 사라집니다.
plugin-job-lost = 이 Hermes에는 플러그인에 필요한 함수가 없습니다. { $job ->
        [shell-hooks] TUI와 대시보드에서는 감사가 실행되지 않습니다. 게이트는 그대로 동작합니다.
        [hook-lists] 마스킹된 값을 쓰는 호출은 거부되고, 묻는 규칙은 차단으로 동작합니다.
        [questions] 묻는 규칙은 차단으로 동작합니다.
        [side-calls] 제목과 요약 같은 부가 모델 호출이 거부되고, 대화 기록에는 마스킹된 값만 남습니다.
        [last-request] 대화 기록에는 마스킹된 값만 남으며, 그 값은 12시간 뒤 쓸 수 없게 됩니다.
        [redaction] Hermes가 자체적으로 숨긴 키는 마스킹된 값으로 쓸 수 없습니다.
        [directory] 게이트가 셸의 디렉터리를 추측해야 하고, 되돌리기가 상대 경로를 놓칠 수 있습니다.
        [delivery] 알림은 다음 답변까지, 예약 작업의 알림은 다음 대화까지 기다립니다.
        [attachments] 답변에 파일이 첨부되지 않습니다.
        [busy-chat] /iris 명령은 답변이 끝난 뒤에만 동작합니다.
        [senders] 메신저에서는 /iris 명령으로 허용하거나 되돌릴 수 없습니다.
       *[other] 기능 하나가 동작하지 않습니다.
    }
    .remedy = iris-setup을 업그레이드하거나 지원되는 Hermes 버전으로 돌아가세요.
check-surfaces = Hermes가 모든 화면에서 훅을 실행합니다.
    .about = 0.20.5까지는 TUI와 대시보드가 셸 훅을 등록하지 않아 플러그인이 대신 등록합니다.
    .fix = 플러그인을 설치하세요.
