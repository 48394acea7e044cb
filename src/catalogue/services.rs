//! Services that nobody hosts themselves, so that their credentials belong on known hosts.

pub struct Service {
    /// Words in the name of a variable that holds its credential. The first names the service.
    words: &'static str,
    /// How its tokens start.
    prefixes: &'static str,
    /// Each with its subdomains.
    domains: &'static str,
    /// An agent's settings may send its key to any server that speaks its protocol.
    pub serves_models: bool,
}

const fn service(words: &'static str, prefixes: &'static str, domains: &'static str) -> Service {
    Service {
        words,
        prefixes,
        domains,
        serves_models: false,
    }
}

const fn models(words: &'static str, prefixes: &'static str, domains: &'static str) -> Service {
    Service {
        serves_models: true,
        ..service(words, prefixes, domains)
    }
}

#[rustfmt::skip]
static SERVICES: &[Service] = &[
    models("OPENAI", "sk-proj- sk-svcacct- sk-admin-", "openai.com chatgpt.com"),
    models("ANTHROPIC", "sk-ant-", "anthropic.com"),
    models("OPENROUTER", "sk-or-", "openrouter.ai"),
    models("GOOGLE GEMINI YOUTUBE GCLOUD", "AIza ya29. 1//0 GOCSPX-",
        "googleapis.com accounts.google.com maps.google.com www.google.com gcr.io pkg.dev run.app \
         cloudfunctions.net"),
    models("XAI GROK", "xai-", "x.ai"),
    models("GROQ", "gsk_", "groq.com"),
    models("MISTRAL", "", "mistral.ai"),
    models("DEEPSEEK", "", "deepseek.com"),
    models("COHERE", "", "cohere.com cohere.ai"),
    models("PERPLEXITY PPLX", "pplx-", "perplexity.ai"),
    models("TOGETHER", "tgp_v1_", "together.xyz together.ai"),
    models("FIREWORKS", "fw_", "fireworks.ai"),
    models("CEREBRAS", "csk-", "cerebras.ai"),
    models("MOONSHOT KIMI", "", "moonshot.ai moonshot.cn kimi.com"),
    models("UPSTAGE", "", "upstage.ai"),
    models("NVIDIA", "nvapi-", "nvidia.com nvcr.io"),
    models("HUGGINGFACE HF HUGGING", "hf_", "huggingface.co hf.co huggingface.cloud hf.space"),
    service("REPLICATE", "r8_", "replicate.com replicate.delivery r8.im"),
    service("ELEVENLABS", "", "elevenlabs.io"),
    service("DEEPGRAM", "", "deepgram.com"),
    service("TAVILY", "tvly-", "tavily.com"),
    service("BRAVE", "", "brave.com"),
    service("EXA", "", "exa.ai"),
    service("SERPAPI", "", "serpapi.com"),
    service("PINECONE", "pcsk_", "pinecone.io"),
    service("GITHUB GH", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_",
        "github.com githubusercontent.com ghcr.io githubcopilot.com github.ai ghe.com"),
    service("SLACK", "xoxb- xoxp- xoxa- xoxs- xoxr- xoxe- xoxe. xoxc- xoxd- xapp-",
        "slack.com slack-gov.com"),
    service("DISCORD", "", "discord.com discordapp.com discord.gg"),
    service("TELEGRAM", "", "telegram.org"),
    service("STRIPE", "sk_live_ rk_live_", "stripe.com"),
    service("PAYPAL", "", "paypal.com"),
    service("SQUARE", "sq0atp- sq0csp-", "squareup.com squareupsandbox.com"),
    service("SHOPIFY", "shpat_ shpss_ shpca_ shppa_", "shopify.com myshopify.com"),
    service("TWILIO", "", "twilio.com"),
    service("SENDGRID", "SG.", "sendgrid.com sendgrid.net"),
    service("MAILGUN", "", "mailgun.net mailgun.org"),
    service("RESEND", "", "resend.com"),
    service("NOTION", "ntn_", "notion.com notion.so"),
    service("LINEAR", "lin_api_ lin_oauth_", "linear.app"),
    service("AIRTABLE", "", "airtable.com"),
    service("FIGMA", "figd_", "figma.com"),
    service("HUBSPOT", "pat-na1- pat-na2- pat-eu1-", "hubapi.com hubspot.com"),
    service("DROPBOX", "sl.u.", "dropbox.com dropboxapi.com"),
    service("SPOTIFY", "", "spotify.com"),
    service("POSTMAN", "PMAK-", "postman.com getpostman.com"),
    service("CLOUDFLARE", "cfut_ cfat_ cfk_", "cloudflare.com cloudflarestorage.com"),
    service("VERCEL", "vcp_ vci_ vca_ vcr_ vck_", "vercel.com vercel.sh"),
    service("NETLIFY", "nfp_ nfc_ nfo_ nfu_", "netlify.com"),
    service("HEROKU", "HRKU-", "heroku.com"),
    service("DIGITALOCEAN", "dop_v1_ doo_v1_ dor_v1_", "digitalocean.com digitaloceanspaces.com"),
    service("DATADOG", "", "datadoghq.com datadoghq.eu ddog-gov.com"),
    service("DOCKERHUB", "dckr_pat_ dckr_oat_", "docker.io docker.com"),
    service("NPMJS", "npm_", "npmjs.org npmjs.com yarnpkg.com"),
    service("PYPI", "pypi-", "pypi.org"),
    service("KAKAO", "", "kakao.com kakaomobility.com kakaopay.com"),
    service("NAVER", "", "naver.com ntruss.com ncloud.com"),
];

/// With one of these in its name, a credential is for something that stands in front of a service,
/// or that the service calls.
#[rustfmt::skip]
const NOT_THE_SERVICE: &[&str] = &[
    "AZURE", "PROXY", "GATEWAY", "ENTERPRISE", "COMPATIBLE", "COMPAT", "WEBHOOK", "SIGNING",
    "VERIFY", "MCP", "BRIDGE", "RELAY", "BYPASS",
];

fn words_of(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_ascii_alphanumeric())
}

impl Service {
    pub fn name(&self) -> &'static str {
        self.words.split(' ').next().unwrap_or_default()
    }

    pub fn is_in_name(&self, name: &str) -> bool {
        let is_own = |word: &str| {
            self.words
                .split(' ')
                .any(|own| own.eq_ignore_ascii_case(word))
        };
        words_of(name).any(is_own)
    }

    pub fn has_host(&self, host: &str) -> bool {
        self.domains.split(' ').any(|domain| {
            host.strip_suffix(domain)
                .is_some_and(|start| start.is_empty() || start.ends_with('.'))
        })
    }
}

/// The services that a variable, a file or a command is named after.
pub fn named_in(name: &str) -> impl Iterator<Item = &'static Service> {
    let is_for_another =
        words_of(name).any(|word| NOT_THE_SERVICE.contains(&&*word.to_ascii_uppercase()));
    SERVICES
        .iter()
        .filter(move |service| !is_for_another && service.is_in_name(name))
}

/// The service that issues tokens of this shape.
pub fn issuer_of(token: &str) -> Option<&'static Service> {
    let is_bot_token = token
        .split_once(":AA")
        .is_some_and(|(bot, _)| bot.len() >= 8 && bot.bytes().all(|byte| byte.is_ascii_digit()));
    if is_bot_token {
        return named_in("TELEGRAM").next();
    }
    SERVICES.iter().find(|service| {
        let mut prefixes = service.prefixes.split_whitespace();
        prefixes.any(|prefix| token.starts_with(prefix))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Anybody's own token may start in these ways.
    const SHARED: &[&str] = &[
        "{", "sk-{", "sk_{", "up_{", "re_{", "key-{", "secret_{", "pat{", "SK{", "MT{", "EAAA{",
    ];

    #[test]
    fn each_token_that_the_detector_knows_of_a_listed_service_is_taken_for_that_services() {
        let shapes = include_str!("../../tests/cases/token-shapes.txt").lines();
        let mut missed = Vec::from_iter(shapes.filter_map(|line| line.split_once('\t')));
        missed.retain(|(name, shape)| {
            let issuer = issuer_of(shape).map(Service::name);
            !SHARED.iter().any(|start| shape.starts_with(start))
                && named_in(name)
                    .next()
                    .is_some_and(|named| issuer != Some(named.name()))
        });
        assert_eq!(missed, []);
    }
}
