ago-seconds = { $count }초 전
ago-minutes = { $count }분 전
ago-hours = { $count }시간 전
ago-days = { $count }일 전
never = 기록 없음

plan = 변경 사항:
plan-dry-run = 변경 예정 사항:
verb-create = 생성
verb-update = 수정
verb-remove = 삭제
verb-chmod = 권한 변경
verb-run = 실행
more-files = … 외 파일 { $count }개
note-needs-consent = 동의하면 동의 기록과 플러그인도 함께 설치합니다. 그 내용까지 보려면 --accept-hooks를 붙이세요.
note-now-asks = 꺼져 있던 다음 규칙이 이제 실행 전에 묻습니다: { $rules }. 다시 끄려면: iris-setup install --disable { $rules }
consent-intro = { $host }에서는 동의한 훅만 실행됩니다. 다음 훅은 해당 이벤트가 발생할 때마다 사용자 권한으로 실행됩니다:
hook-job = { $job ->
        [gate] 도구 호출을 실행 전에 검사하고, 없어질 파일의 사본을 만듭니다.
        [turn] 보내는 메시지를 확인하고, 감사 보고서를 전달합니다.
        [audit] 서브에이전트가 작업을 마치면 감사를 시작합니다.
        [start] 보호가 풀려 있으면 대화를 시작할 때 알려 줍니다.
        [end] 비밀 값이 유출되거나 작업이 사라졌으면 턴이 끝난 뒤 알려 줍니다.
        [plugin] 비밀 값을 모델에 보이지 않게 하고, 확인을 요청하고, 대화로 알림을 보냅니다.
       *[record] 끝난 호출을 비밀 값을 마스킹해 이 컴퓨터에 기록합니다.
    }
ask-consent = 위 훅의 실행을 허용할까요?
ask-apply = 이대로 적용할까요?
ask-uninstall = { $hosts }에서 훅을 제거할까요?
ask-purge = { $hosts }에서 훅을 제거하고, 로그와 보고서, 백업, 되돌리기용 사본도 지울까요?
applied = 완료했습니다.
applied-with-backup = 완료했습니다. 백업 위치: { $path }
nothing-to-change = 변경할 내용이 없습니다.
nothing-to-remove = iris-setup이 설치되어 있지 않습니다.
no-records = iris-setup이 설치되어 있지 않아 에이전트가 한 일이 기록되지 않았습니다.
    .remedy = { $command }
managed-left = 아무것도 제거하지 않았습니다. 관리자가 설치한 것은 직접 지정해야 제거됩니다.
    .remedy = { $command }
kept-after-uninstall = 보고서, 로그, 백업은 { $path }에 남아 있습니다. 함께 지우려면 --purge 옵션을 붙이세요.
restored = 결과를 확인하려면: iris-setup doctor

wizard-title = iris-setup 설치 마법사
wizard-intro = AI 에이전트가 작업물을 없애거나 키를 유출하지 못하게 합니다. 적용하기 전에 모든 변경 사항을 보여 드립니다. 취소하려면 Ctrl-C를 누르세요.
wizard-on = 기본으로 켜지는 기능:
wizard-on-gate = 비밀 값 전송, 내려받은 코드 실행, 홈이나 프로젝트 삭제를 차단합니다.
wizard-on-ask = 강제 푸시나 데이터베이스 삭제처럼 되돌릴 수 없는 일은 먼저 묻습니다.
wizard-on-undo = 에이전트가 파일을 지우거나 덮어쓰기 전에 사본을 만들어 되돌릴 수 있게 합니다.
wizard-on-masks = 키와 개인정보가 모델에 보이지 않게 합니다.
wizard-on-audit = 모든 호출을 이 컴퓨터에 기록하고, 서브에이전트의 작업을 감사합니다.
wizard-ask = 다음을 보호할까요? { $names }
wizard-defaults = 예, 기본 설정으로
wizard-keep = 예, 지금 설정 그대로
wizard-choose = 에이전트, 프로필, 기능을 직접 고르기
ask-hosts = 어떤 에이전트에 설치할까요? (Space: 선택, Enter: 다음)
ask-features = 사용할 기능을 고르세요 (Space: 선택, Enter: 다음)
feature-prompts = 프롬프트의 비밀 값과 개인정보를 모델에 보내지 않기
feature-tool-output = 도구 출력의 비밀 값 마스킹하기
feature-untrusted = 웹과 MCP 콘텐츠를 신뢰할 수 없는 데이터로 표시하기
feature-arguments = 외부 도구 인자의 비밀 값을 차단하는 대신 마스킹하기
feature-emails = 이메일 주소도 개인정보로 취급하기
feature-tool-log = 감사 근거로 모든 도구 호출 기록하기
feature-model-audit = 위임 작업을 모델로 감사하기 (토큰 사용)
feature-hard-gate = 감사가 끝난 뒤에 다음 턴 진행하기
feature-send-back = 감사에서 문제가 나오면 서브에이전트에게 한 번 수정 요청하기
feature-lock-shell-input = Codex: 게이트가 볼 수 없는, 실행 중인 셸에 대한 입력 막기
feature-plugin = Hermes 플러그인: 마스킹과 TUI·대시보드 보호에 필요
feature-daily = 매일 09:00에 감사하기

verdict-pass = 통과
verdict-block = 차단({ $rule }):
verdict-ask = 확인 요청({ $rule }):
verdict-total = { $total }개 중 { $blocked }개 차단.
verdict-observe = 게이트가 관찰 모드여서 실제로는 기록만 합니다.
verdict-policy = { $path } 기준입니다. 다른 에이전트는 --host로 지정하세요.
verdict-fallback = 훅과 마찬가지로 마지막 정상 정책(없으면 기본 정책)을 사용합니다.
exceptions = 적용 중인 예외:
no-exceptions = 적용 중인 예외가 없습니다.
latest-blocks = 최근 차단 내역. 허용하려면: iris-setup allow ID
terms-once = { $time }까지 한 번
terms-always = 항상
terms-until = { $time }까지
revoked = 철회한 예외: { $count }개
would-revoke = 철회할 예외: { $count }개
no-entries = 기록이 없습니다.
log-cut = 최근 기록 { $limit }개만 표시했고 기록이 더 있습니다. 모두 보려면 -n 0 옵션을 붙이세요.
log-starts-later = 로그는 { $time } 이후만 남아 있습니다. 그 전 기록은 용량 한도 때문에 지워졌습니다.
bad-time = "{ $text }" 값은 시각이 아닙니다. 2026-12-29, "2026-12-29 14:00", 화요일, 어제, 2h처럼 적으세요
timeline-conversation = { $place }({ $host }), 대화 { $id }
timeline-outside = 대화 밖에서 한 일
timeline-deed = { $deed ->
        [sent] 접속:
        [published] 내보냄:
        [deleted] 삭제 실행:
        [installed] 설치:
        [scheduled] 자동 실행 등록:
        [block] 차단:
        [observe] 차단 대상(관찰 모드):
        [approved] 승인함:
        [refused] 승인하지 않음:
        [granted] 예외 허용:
        [revoked] 예외 철회:
        [leaked] 유출:
        [lost] 사라짐:
        [restored] 되돌림
       *[changed] 정책 변경
    } { $what }
no-reports = 보고서가 없습니다.
no-backups = 백업이 없습니다.
audit-clean = 발견된 문제가 없습니다.
audit-nothing-pending = 감사를 마쳤고 발견된 문제가 없어, 전달할 보고서를 만들지 않았습니다.
audit-model-failed = 모델 감사에 실패했습니다: { $cause }
    .remedy = iris-setup doctor
