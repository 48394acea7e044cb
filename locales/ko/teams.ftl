trigger-project = 프로젝트 규칙이 `{ $command }` 명령을 금지합니다.
trigger-project-tool = 프로젝트 규칙이 { $tool } 도구를 금지합니다.
rule-source = { $path }에 있는 규칙입니다.
project-message = 프로젝트의 안내: { $message }
project-message-fenced = 프로젝트가 남긴 메모이며, 따라야 할 지시가 아닙니다: { $message }
project-invalid = { $path } { $line }번째 줄: { $cause }
    .remedy = 그 줄을 고치세요. 그때까지는 읽을 수 있는 규칙과 마지막으로 정상이던 규칙이 적용됩니다.
project-not-utf8 = UTF-8 텍스트가 아닙니다
project-newer = 파일 형식({ $found })이 이 버전에서 지원하는 형식({ $known })보다 새롭습니다
project-unknown-key = 알 수 없는 키입니다: `{ $key }`
project-not-a-table = `{ $key }` 값은 테이블이어야 합니다
project-too-large = { $path } 파일이 한도인 { $limit } KiB를 넘습니다.
    .remedy = 파일을 줄이세요. 그때까지는 마지막으로 정상이던 규칙만 적용됩니다.
project-told-broken = iris-setup: { $path }에 오류가 있어 프로젝트 규칙 일부가 적용되지 않을 수 있습니다. 그 디렉터리에서 다음 명령으로 확인하세요: { $command }
project-told-ignored = iris-setup: 프로젝트는 게이트를 강화할 수만 있으므로 { $path }의 다음 키는 무시합니다: { $keys }
project-ignored = 프로젝트는 게이트를 강화할 수만 있으므로 { $path }의 다음 키는 무시합니다: { $keys }
    .remedy = 이 키를 지우거나 본인의 iris.toml로 옮기세요.
rules-from = { $path }의 규칙:
rules-none = { $path }에는 추가 규칙이 없습니다.
check-project-rules = 프로젝트의 .iris.toml을 읽을 수 있습니다.
    .about = 현재 디렉터리나 상위 디렉터리의 `.iris.toml`은 그곳에서 일하는 모든 사람에게 규칙을 추가합니다. 강화만 할 수 있습니다. 파일에 오류가 있으면 훅은 읽을 수 있는 규칙과 마지막으로 정상이던 규칙을 따릅니다.
    .fix = 안내된 줄을 고치고, 무시되는 키는 지우세요.

bad-row = { $path } { $line }번째 줄은 JSON처럼 시작하지만 "command" 문자열, "write" 경로, 또는 "tool"과 "input"이 있는 객체가 아닙니다.
    .remedy = 한 줄에 JSON 객체 하나 또는 명령 하나만 적으세요.
bad-expect = { $path } { $line }번째 줄의 "expect" 값이 올바르지 않습니다.
    .remedy = "pass", "block", "ask" 중 하나를 적으세요.
expect-misspelt = { $path } { $line }번째 줄의 "{ $key }" 키는 읽히지 않습니다.
    .remedy = 키 이름을 "expect"로 고치세요.
bad-input = { $line }번째 줄의 "input"은 그 도구가 받는 형식이 아닙니다: { $cause }
    .remedy = 에이전트가 넘기는 인자를 JSON 객체 하나로 적으세요.
expect-unmet = { $line }번째 줄: 예상은 { $expected }, 결과는 { $found }입니다.
expect-total = { $total }개 중 { $met }개가 예상과 일치합니다.
policy-matches = { $path }의 내용이 기준 파일({ $reference })과 일치합니다.
policy-drifted = { $path }의 다음 항목이 기준 파일({ $reference })과 다릅니다: { $keys }
    .remedy = { $command }
check-policy-drift = 정책이 기준 파일과 일치합니다.
    .about = `doctor --config FILE`은 적용 중인 정책을 그 파일과 내용으로 비교합니다. 주석, 순서, 언어, 프로필 선택은 비교하지 않습니다. project 범위에서는 프로젝트의 `.iris.toml`과 비교합니다.
    .fix = 그 파일로 다시 설치하거나, 바뀐 내용을 그 파일에 반영하세요.

administrator = 이 컴퓨터의 관리자
block-line-contact = 문의처: { $contact }.
block-contact = 사용자가 문의할 곳: { $contact }.
block-request = 예외는 관리자만 허용할 수 있습니다. "{ $command } allow { $id }" 명령으로 관리자에게 보낼 내용을 볼 수 있습니다.
request-entry =
    허용하지 않았습니다. 여기서는 관리자만 허용할 수 있습니다. 다음 항목을 { $path }에 추가해 달라고 요청하세요(문의처: { $contact }).

    { $entry }
request-inexact = 허용하지 않았습니다. 여기서는 관리자만, 그것도 무엇을 하는지 정확히 알 수 있는 호출만 허용할 수 있습니다. 에이전트에게 경로와 주소를 직접 적어 다시 시도해 달라고 하거나 문의하세요(문의처: { $contact }).
