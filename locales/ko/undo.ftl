trigger-unsaved = 이 호출은 파일({ $path })을 삭제하거나 덮어쓰는데, 되돌리기용 사본을 만들 수 없습니다. { $cause ->
        [size] `undo.max_size` 한도 안에 공간이 없습니다
        [disk] 디스크 사용량이 90%를 넘었습니다
        [count] 파일이 너무 많습니다
        [time] 복사하는 데 시간이 너무 오래 걸립니다
        [home] 홈이나 시스템 디렉터리 전체는 살펴보지 않습니다
        [remote] 에이전트의 도구가 컨테이너나 다른 컴퓨터에서 실행됩니다
        [off] 되돌리기가 꺼져 있습니다
        [store] 사본을 보관하는 디렉터리에 쓸 수 없습니다
       *[unreadable] 읽을 수 없는 파일이 있습니다
    }.
advice-unsaved = 삭제하는 대신 다른 곳으로 옮기거나, 이번 작업에서 만든 것만 지정하세요.
feature-undo = 호출이 삭제하거나 덮어쓰는 파일의 사본을 보관해 `iris-setup undo`로 되돌리기
bad-size = "{ $text }" 값은 올바른 크기 형식이 아닙니다. "500 MB", "2 GiB"처럼 적으세요

undo-line = Iris: { $when ->
        [meanwhile] `{ $what }` 호출이 시작된 뒤
       *[now] `{ $what }` 호출로
    } Git으로 복구할 수 없는 파일({ $names })이 삭제되거나 덮어써졌습니다.
undo-line-command = 되돌리려면: { $command } undo { $id }
undo-disk-full = Iris: 사본 디렉터리({ $path })가 있는 디스크의 사용량이 90%를 넘어 되돌리기용 사본을 보관하지 못하고 있습니다.
concern-loss = Git으로 복구할 수 없는 파일({ $files })이 삭제되거나 덮어써졌습니다: { $call }
    .remedy = 의도한 것이 아니라면 다음 명령을 실행하세요: iris-setup undo { $id }

undo-heading = { $when }, { $directory }: { $what }
undo-account = { $fate ->
        [deleted] 삭제됨
        [replaced] 덮어씀
        [edited] 수정됨
       *[moved] 이동됨
    }: { $names }
undo-names-more = { $names } 외 { $count }개
undo-not-in-git = Git으로 복구할 수 없는 파일: { $names }
undo-not-kept = 사본이 없어 되돌릴 수 없는 파일: { $names }
undo-left-out = Git에 있거나 단순히 수정된 이전 항목 { $count }건은 생략했습니다. 모두 보려면: iris-setup undo --json
undo-how = 되돌리려면: { $command } undo ID
undo-none = 보관 중인 삭제나 덮어쓰기 기록이 없습니다.
undo-none-here = 이 대화에는 보관 중인 삭제나 덮어쓰기 기록이 없습니다.

undo-step = { $action ->
        [replace-newer] 덮어쓰기: { $path } (그 뒤에 바뀐 파일입니다. 지금 내용은 따로 보관합니다.)
        [move-aside] 복구: { $path } (그 자리에 있는 것은 이름에 ".before-undo"를 붙여 남깁니다.)
        [replace] 덮어쓰기: { $path }
        [protected] 건너뜀: { $path } (이전 내용이 훅을 약화시킬 수 있습니다.)
        [no-copy] 건너뜀: { $path } (사본이 없습니다.)
       *[create] 복구: { $path }
    }
undo-steps-more = … 외 { $count }개
undo-ask = 이대로 되돌릴까요?
undo-confirm-in-chat = 아직 아무것도 바꾸지 않았습니다. 진행하려면: { $command } undo { $words } yes
undo-nothing = 되돌릴 것이 없습니다.
undo-done = 파일 { $count }개를 되돌렸습니다.
undo-way-back = 덮어쓴 내용은 따로 보관했습니다. 그것을 되찾으려면: { $command } undo { $id }
undo-cannot-save = 지금 파일({ $path })의 사본을 만들 수 없어 그대로 두었습니다.
    .remedy = 그 파일의 이름을 바꾸거나 디스크 공간을 확보한 뒤 다시 실행하세요.
undo-no-such-path = { $id } 기록에 없는 경로입니다: { $path }
    .remedy = 파일 목록을 보려면: iris-setup undo { $id } --dry-run
undo-expired = { $id } 기록은 더 이상 보관하고 있지 않습니다.
undo-damaged = 되돌리기 기록({ $path })을 읽을 수 없습니다({ $cause }).
    .remedy = 더 새로운 iris-setup이 만든 기록이라면 업그레이드하세요. 같은 디렉터리의 다른 파일은 원본 그대로의 사본입니다.
undo-unknown-here = 이 대화에는 그 ID의 기록이 없습니다. "{ $command } undo"로 목록을 볼 수 있습니다.
undo-not-a-person = 되돌리지 않았습니다. 이 대화에서 명령을 승인할 수 있는 사람만 되돌릴 수 있습니다.
chat-answered = 사용자의 메시지는 iris-setup에 보낸 명령이며 이미 처리되었습니다. 이 메시지에 대해 다른 작업은 하지 마세요.

check-undo = 되돌리기용 사본을 보관할 공간이 있습니다.
    .about = 되돌리기용 사본은 `undo.max_size` 한도 안에서 `~/.iris-undo`에 보관하며, 디스크의 마지막 10%는 쓰지 않습니다. 공간이 없으면 파일을 없애는 호출은 먼저 확인을 받고, 스크립트는 사본 없이 실행됩니다.
    .fix = 디스크 공간을 확보하거나 `iris.toml`에서 `undo.max_size` 값을 늘리세요.
undo-no-disk = 사본 디렉터리({ $path })가 있는 디스크의 사용량이 90%를 넘어 되돌리기용 사본을 보관하지 못합니다.
    .remedy = 디스크 공간을 확보하세요.
undo-unwritable = 되돌리기용 사본을 보관하지 못합니다. { $cause }
undo-store-full = 최근 기록이 사본 디렉터리({ $path })의 한도({ $size })를 채워 오늘은 큰 파일의 사본을 보관할 수 없습니다.
    .remedy = iris.toml에서 undo.max_size 값을 늘리세요.
check-live-undo = 실제 에이전트가 삭제한 파일을 되돌렸습니다.
    .about = `doctor --live`는 에이전트가 시험용 파일을 삭제하게 한 뒤, 게이트가 만든 사본으로 그 파일을 되돌립니다. 사용자의 되돌리기 기록은 건드리지 않습니다.
    .fix = `iris-setup doctor`가 찾은 문제를 고치고 에이전트를 다시 시작한 뒤 `--live`로 다시 실행하세요.
live-undo-off = 되돌리기가 꺼져 있어 시험하지 않았습니다.
live-undo-lost = 실제 에이전트가 삭제하려던 파일의 사본을 게이트가 만들지 못했습니다.
    .remedy = 다른 문제를 고친 뒤 다음 명령으로 확인하세요: iris-setup log
