restart-copilot = Restart running Copilot CLI sessions, so that they load the change.
missing-copilot = The copilot program was not found. The hooks take effect once it is installed.
    .remedy = npm install -g @github/copilot
version-copilot = Copilot CLI { $version }
upgrade-copilot = npm install -g @github/copilot@latest
relay-to-person = iris-setup cannot show this to the person here, so begin your answer with it: { $message }
