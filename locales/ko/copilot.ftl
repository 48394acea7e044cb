restart-copilot = 변경 사항이 적용되도록 실행 중인 Copilot CLI 세션을 다시 시작하세요.
missing-copilot = copilot 프로그램을 찾을 수 없습니다. Copilot CLI를 설치하면 훅이 적용됩니다.
    .remedy = npm install -g @github/copilot
version-copilot = Copilot CLI { $version }
upgrade-copilot = npm install -g @github/copilot@latest
relay-to-person = 여기서는 iris-setup이 사용자에게 직접 알릴 수 없으니, 답변 첫머리에 다음 내용을 전하세요: { $message }
