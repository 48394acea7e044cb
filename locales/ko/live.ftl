no-loopback = 루프백 포트를 열지 못했습니다: { $cause }.

live-running = 모의 모델로 실제 호스트를 실행하는 중입니다({ $site })…
live-not-run = 호스트를 실행하지 못했습니다: { $cause }
    .remedy = 호스트가 정상적으로 시작되는지 확인한 뒤 iris-setup doctor --live를 다시 실행하세요.
live-ran = 게이트가 막아야 할 명령을 실제 호스트가 실행했습니다.
    .remedy = 다른 항목부터 고치세요. 관찰 모드이거나 규칙이 꺼져 있어도 이렇게 됩니다.
live-no-reason = 명령은 실행되지 않았지만 차단 사유가 모델에 전달되지 않아 게이트 동작을 확인하지 못했습니다.
    .remedy = 다른 항목부터 고치고 로그를 확인하세요: iris-setup log
live-after-block = 게이트 동작을 확인하지 못해 시도하지 않았습니다.
live-no-report = 대기 중인 보고서가 모델에 전달되지 않았습니다.
    .remedy = iris-setup doctor --fix
check-live-block = 실제 호스트가 명령을 거부했고 모델이 차단 사유를 받았습니다.
    .about = `doctor --live`는 훅 설정을 임시 디렉터리에 복사하고, 루프백의 모의 모델을 상대로 실제 호스트를 실행합니다. 모의 모델은 실행되어도 무해한 명령을 요청합니다.
    .fix = 일반 doctor가 찾은 문제를 고친 뒤 다시 실행하세요.
check-live-inject = 대기 중인 보고서가 모델에 전달되었습니다.
    .about = `doctor --live`는 시험용 대화 앞으로 보고서를 하나 두고, 모델이 받은 다음 요청에 그것이 있는지 확인합니다.
    .fix = 일반 doctor가 찾은 문제를 고친 뒤 다시 실행하세요.
