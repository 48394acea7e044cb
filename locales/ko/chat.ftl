block-line = Iris 차단({ $rule }): { $trigger }
block-line-allow = 허용하려면: { $command } allow { $id }
block-chat = 사용자는 이 대화에 "{ $command } allow { $id }" 메시지를 보내 허용할 수 있습니다.
block-terminal = 터미널에서는 다음 명령으로 허용합니다: iris-setup allow { $id }

ask-allow = 이 동작을 { $terms } 허용할까요? 호출의 나머지 부분은 계속 검사합니다.
allowed = 허용했습니다({ $terms }). 에이전트에게 다시 시도해 달라고 요청하세요.
allowed-always = { $path }에 [[gate.allow]] 항목을 추가해 영구적으로 허용했습니다. 철회하려면 그 항목을 지우세요.
allow-inexact = 이 호출이 무엇을 하는지 정확히 알 수 없어 영구 예외를 만들 수 없습니다.
    .remedy = 대신 이 호출만 허용하세요: iris-setup allow { $id } --for 1d
allow-elsewhere = 다른 설치본에서 차단한 호출입니다: { $path }
    .remedy = --host와 --scope, 또는 --export로 그 설치본을 지정하세요.

chat-usage = 사용법: { $command } allow ID, { $command } allow ID for 30m, { $command } undo, { $command } status, { $command } reports
chat-allowed = { $id } 허용됨({ $terms }). { $rule }: { $trigger }
chat-retry = Iris 보안 게이트가 차단했던 호출을 사용자가 허용했습니다. 그 호출을 다시 실행하세요.
chat-blocks = 이 대화의 최근 차단 내역입니다. 허용하려면: { $command } allow ID
chat-no-blocks = 최근 24시간 동안 이 대화에서 차단된 호출이 없습니다.
chat-unknown-id = 이 대화에는 그 ID로 차단된 호출이 없습니다. "{ $command } allow"로 목록을 볼 수 있습니다. 오래된 호출은 에이전트에게 다시 시도하게 하거나 터미널에서 iris-setup allow를 사용하세요.
chat-bad-period = 허용하지 않았습니다: { $cause }
chat-not-a-person = 허용하지 않았습니다. 이 대화에서 명령을 승인할 수 있는 사람이 직접 보낸 메시지로만 허용할 수 있습니다.
chat-by-agent = 에이전트가 `iris-setup allow`처럼 사용자 대신 차단을 해제하려는 호출입니다.
chat-unprotected = 일부 보호가 동작하지 않습니다.
chat-counts = 최근 24시간 차단 { $blocks }건, 적용 중인 예외 { $exceptions }건.
