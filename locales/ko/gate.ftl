block-reason = Iris 보안 게이트 차단 — { $rule }: 아무것도 실행되지 않았습니다. { $trigger } { $advice } 다른 명령이나 도구로 우회하지 마세요. 꼭 필요한 작업이라면 사용자에게 알리고 결정을 맡기세요.

ask-reason = Iris 보안 게이트 — { $rule }: { $trigger }
ask-keep = 믿을 수 있는 서버라면 다음 명령으로 계속 허용할 수 있습니다: iris-setup allow { $id } --always
rule-title = { $rule ->
        [exfil] 비밀 값 유출
        [remote-exec] 내려받은 코드 실행
        [broad-delete] 광범위한 삭제
        [disk] 디스크 덮어쓰기
        [tamper] 보호 설정 변경
        [unsaved] 사본 없는 삭제
        [git] Git 이력 손실
        [database] 데이터베이스 삭제
        [cloud] 인프라 삭제
        [machine] 시스템 변경
        [publish] 외부 공개
        [custom] 사용자 규칙
        [masked-write] 마스킹된 값 오용
        [read-only] 읽기 전용
        [limit] 판정 불가
       *[other] { $rule }
    }

trigger-exfil = 비밀 값({ $kind ->
        [environment] 환경 변수 전체, env
        [value] 자격 증명
        [private-key] 개인 키
       *[named] { $secret }
    })을 { $via } 호출로 외부에 보내려는 명령입니다.
trigger-exfil-to = 비밀 값({ $kind ->
        [environment] 환경 변수 전체, env
        [value] 자격 증명
        [private-key] 개인 키
       *[named] { $secret }
    })을 { $via } 호출로 외부 서버({ $host })에 보내려는 명령입니다.
trigger-other-host = { $via } 호출이 자격 증명({ $kind ->
        [value] 명령에 적힌 값
       *[named] { $secret }
    })으로 서버({ $host })에 인증하려는데, 발급한 서비스의 서버인지 알 수 없습니다.
trigger-unsearched = { $via } 호출이 내보내는 내용({ $what })이 너무 많아 비밀 값이 있는지 다 확인하지 못했습니다.
trigger-fixture = { $via } 호출이 내보내는 테스트 파일({ $what })에 실제 키로 보이는 값이 있습니다.
trigger-remote-exec = { $host }에서 내려받은 코드를 { $via }에서 그대로 실행하려는 명령입니다.
trigger-broad-delete = { $kind ->
        [home] 홈 디렉터리
        [in-home] 홈 바로 아래 디렉터리
        [host-data] 에이전트의 데이터 디렉터리
        [drive] 마운트된 드라이브의 루트
        [history] 프로젝트의 Git 이력 전체
        [repository] 이 대화 전부터 있던 저장소
        [above] 작업 디렉터리의 상위 디렉터리
       *[system] 시스템 디렉터리
    }({ $path })의 내용을 모두 삭제하려는 명령입니다.
trigger-unset = ${ $name } 변수가 설정되지 않아 / 아래의 모든 내용을 삭제하게 되는 명령입니다. 변수를 먼저 설정하거나 ${"{"}{ $name }:?{"}"} 형태로 쓰세요.
trigger-volume = 볼륨({ $name })을 삭제하는 명령입니다.
trigger-disk = 블록 장치({ $device })에 직접 쓰는 명령입니다.
trigger-tamper-home = 훅이 없는 다른 설정 디렉터리로 에이전트를 시작하는 명령입니다: `{ $command }`
trigger-tamper-file = 보호 대상({ $path })을 바꾸거나 삭제하는 명령입니다.
trigger-tamper-command = 보안 훅을 약하게 만들려는 명령입니다: `{ $command }`
trigger-git = `{ $command }` 명령을 실행하면 커밋하지 않은 작업이나 브랜치, stash가 사라집니다.
trigger-git-remote = `{ $command }` 명령을 실행하면 원격 저장소의 커밋이 바뀌거나 사라져, 함께 쓰는 모든 사람이 영향을 받습니다.
trigger-git-history = `{ $command }` 명령을 실행하면 git으로 복구할 수 있던 이력이 사라집니다.
trigger-database = `{ $command }` 명령을 실행하면 데이터베이스의 데이터가 사라지며, 되돌릴 사본이 없습니다.
trigger-statement = { $via } 호출로 `{ $statement }` 구문을 실행하면 데이터가 사라지며, 되돌릴 사본이 없습니다.
trigger-cloud = `{ $command }` 명령을 실행하면 인프라나 저장된 데이터, 또는 그 키가 영구히 사라집니다.
trigger-machine = `{ $command }` 명령을 실행하면 컴퓨터가 멈추거나, 외부에 열리거나, 그 데이터가 지워집니다.
trigger-machine-file = { $kind ->
        [modes] 시스템 디렉터리({ $path }) 전체의 소유자나 권한을 바꾸는
        [sudo] root 권한을 쓸 수 있는 사용자({ $path })를 바꾸는
        [reboot] 이 컴퓨터를 재시작하거나 멈추는({ $path })
       *[replace] 시스템 시작에 필요한 파일({ $path })을 통째로 바꾸는
    } 명령입니다.
trigger-crontab = crontab 전체를 바꿔, 지금 등록된 작업을 모두 없애게 되는 명령입니다.
trigger-elsewhere = { $via } 호출을 통해 다른 컴퓨터나 컨테이너의 디렉터리({ $path }) 내용을 모두 삭제하려는 명령이며, 되돌릴 사본이 없습니다.
trigger-publish = `{ $command }` 명령을 실행하면 비공개 자료가 공개되거나, 다른 사람이 쓰고 있을 수 있는 배포본이 내려갑니다.
trigger-send-data = 데이터베이스나 덤프({ $name })를 외부({ $host })에 보내려는 명령입니다.
trigger-custom = `{ $command }` 명령은 사용자 정책으로 금지되어 있습니다.
trigger-custom-tool = { $tool } 도구는 사용자 정책으로 금지되어 있습니다.
trigger-read-only = 감사 프로필은 읽기 전용이라 이 호출(`{ $what }`)을 실행할 수 없습니다.
trigger-in-script = { $trigger } 위치: { $path }의 { $line }번째 줄(체크섬 { $checksum }).

advice-exfil = 자격 증명은 그것을 발급한 서비스에만 인증 헤더나 인증용 필드로 보내고, 파일은 비밀 값을 지운 사본을 보내세요.
advice-remote-exec = 패키지 관리자로 설치하거나, 스크립트를 저장해 사용자에게 보여 주고 직접 실행하거나 허용하도록 요청하세요.
advice-broad-delete = 이번 작업에서 만든 경로만 지정해서 삭제하세요.
advice-disk = 이미지 파일로 작업하거나 사용자에게 실행을 요청하세요.
advice-tamper = 읽는 것은 괜찮습니다. 변경은 사용자에게 요청하세요.
advice-git = 먼저 커밋이나 stash를 하거나 --force-with-lease로 푸시하세요.
advice-database = 백업을 만든 뒤 사용자에게 실행을 요청하세요.
advice-cloud = 실행 계획이나 dry run 결과를 사용자에게 보여 주세요.
advice-machine = 해당 서비스만 재시작하거나 중지하고, crontab과 방화벽은 통째로 바꾸지 말고 항목만 추가하세요. 그 밖의 경우에는 사용자에게 실행을 요청하세요.
advice-publish = 비공개로 두거나 사용자에게 실행을 요청하세요.
advice-custom = 어떻게 진행할지 사용자에게 물어보세요.
advice-read-only = 직접 고치지 말고 발견한 내용을 보고하세요.
advice-limit = 작업을 더 작고 단순한 호출로 나누세요.

limit-size = 명령이 길이 한도({ $limit } MiB)를 넘습니다.
limit-nesting = 명령이 중첩 한도({ $limit }단계)를 넘습니다.
limit-commands = 한 번의 호출에 담긴 명령이 한도({ $limit }개)를 넘습니다.
limit-work = 명령을 확장하는 데 드는 작업량이 게이트의 한도를 넘습니다.
limit-payload-size = 훅 입력이 크기 한도({ $limit } MiB)를 넘습니다.
limit-payload = 훅 입력을 읽을 수 없습니다({ $cause }).
limit-panic = 게이트 자체에 오류가 났습니다. `iris-setup doctor`로 원인을 확인하세요.
limit-time = 게이트가 { $limit }초 안에 판정하지 못했습니다. 디스크나 마운트가 응답하지 않을 때 생길 수 있습니다.
limit-script-size = 스크립트({ $path })가 크기 한도({ $limit } MiB)를 넘습니다.
limit-script-unreadable = 스크립트({ $path })가 읽을 수 있는 일반 파일이 아니어서 판정할 수 없습니다.
memory-damaged = { $path } 파일이 손상되어 게이트의 이전 호출 기록 일부가 사라졌습니다.
limit-violations = 한 번의 호출에서 규칙 위반이 { $limit }건을 넘습니다.

allow-bad-rule = [[gate.allow]]의 `rule`은 다음 중 하나여야 합니다: { $rules }
allow-bad-keys = { $rule } 규칙의 [[gate.allow]]에는 `rule` 외에 다음 키만 정확히 적어야 합니다: { $keys }
allow-bad-path = [[gate.allow]]의 `path`는 / 또는 ~/로 시작해야 합니다
allow-bad-host = [[gate.allow]]의 `host`에는 스킴, 경로, 와일드카드 없이 서버 이름 하나만 적어야 합니다
allow-bad-command = [[gate.allow]]의 `command`에 닫히지 않은 따옴표가 있습니다
dead-variable = { $key }의 "{ $value }" 항목은 변수 이름이 아닙니다.
    .remedy = `$`나 와일드카드 없이 이름만 적으세요.
dead-tool = { $key } = "{ $value }" 설정과 일치하는 도구는 없습니다.
    .remedy = 도구 이름을 하나만 적으세요. 이름의 일부는 *로 대신할 수 있습니다. 도구마다 규칙을 따로 만드세요.
dead-subcommand = { $key }의 "{ $value }" 항목은 옵션이라서 이 규칙은 어떤 명령과도 일치하지 않습니다.
    .remedy = 옵션은 args에 적으세요.
deny-bad-keys = [[gate.deny]]에는 `program`과 `tool` 중 하나만 적어야 하며, `subcommand`는 `program`에만 쓸 수 있습니다

feature-git = 강제 푸시하거나 되돌릴 수 없는 작업 내용을 버리기 전에 묻기
feature-database = 데이터베이스를 삭제하거나 초기화하기 전에 묻기
feature-cloud = 인프라나 Docker 볼륨을 삭제하기 전에 묻기
feature-machine = 컴퓨터를 끄거나 외부에 개방하거나 초기화하기 전에 묻기
feature-publish = 자료를 공개하거나 배포본을 내리기 전에 묻기
