//! How services begin their tokens.

/// Prefixes, the shortest rest that is issued after them, and what that may hold beside letters,
/// digits, `_` and `-`.
#[rustfmt::skip]
pub const PREFIXES: &[(&[&str], usize, &str)] = &[
    // Models and search
    (&["sk-ant-", "sk-proj-", "sk-or-", "sk-svcacct-", "sk-admin-"], 20, ""),
    (&["sk-", "sk_", "xai-", "pplx-", "gsk_", "r8_", "hf_", "nvapi-", "tvly-", "csk-"], 24, ""),
    (&["fw_", "fc-", "pcsk_", "lsv2_", "jina_", "tgp_v1_", "e2b_", "rpa_", "up_", "pa-"], 24, ""),
    (&["wandb_v1_", "apify_api_", "llx-", "nv-", "BSA"], 27, ""),
    (&["ABSK", "bedrock-api-key-"], 60, "+/="),
    // Code and packages
    (&["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "npm_", "rubygems_"], 30, ""),
    (&["glpat-", "glrt-", "gldt-", "glptt-", "gloas-", "glcbt-", "glagent-", "glft-"], 20, "."),
    (&["pypi-", "dckr_pat_", "dckr_oat_", "CCIPAT_", "bkua_", "sqp_", "squ_", "sqa_"], 24, ""),
    (&["oy2", "AKCp", "cmVmdGtuOjAx", "CLOJARS_", "sgp_", "PMAK-"], 40, ""),
    (&["cio"], 32, ""),
    (&["ATATT", "ATCTT", "ATBB"], 28, "="),
    // Clouds and hosting
    (&["AIza"], 35, ""),
    (&["GOCSPX-", "LTAI"], 16, ""),
    (&["ya29.", "1//0", "AQ.Ab"], 36, "./"),
    (&["dop_v1_", "doo_v1_", "dor_v1_", "nfp_", "nfc_", "nfo_", "nfu_", "rnd_", "HRKU-"], 24, ""),
    (&["vcp_", "vci_", "vca_", "vcr_", "vck_", "cfut_", "cfat_", "cfk_", "pul-", "ddp_"], 24, ""),
    (&["fo1_", "fm1r_", "fm1a_", "fm2_"], 40, "+/="),
    (&["tskey-"], 20, ""),
    // Data
    (&["sbp_", "sb_secret_", "napi_", "dapi", "xau_", "pscale_oauth_"], 24, ""),
    (&["pscale_pw_", "pscale_tkn_"], 24, ".="),
    (&["npg_", "AVNS_"], 12, ""),
    // Stores of secrets
    (&["hvs.", "hvb.", "hvr."], 24, ""),
    (&["dp.st.", "dp.pt.", "dp.ct.", "dp.sa.", "dp.said.", "dp.scim.", "dp.audit."], 40, "."),
    (&["ops_eyJ"], 40, "+/="),
    (&["AGE-SECRET-KEY-"], 50, ""),
    // Payments and shops
    (&["sk_live_", "sk_test_", "rk_live_", "rk_test_"], 20, ""),
    (&["live_sk_", "test_sk_", "live_gsk_", "test_gsk_"], 20, ""),
    (&["whsec_"], 20, "+/="),
    (&["shpat_", "shpss_", "shpca_", "shppa_", "sq0atp-", "sq0csp-"], 22, ""),
    // Messages and mail
    (&["xoxb-", "xoxp-", "xoxa-", "xoxs-", "xoxr-", "xoxe-", "xoxc-", "xapp-"], 15, ""),
    (&["xoxe.", "xoxd-"], 40, "%+/="),
    (&["SG."], 40, "."),
    (&["xkeysib-", "xsmtpsib-", "re_", "key-", "mlsn."], 30, ""),
    (&["EAA", "IGQ", "IGAA"], 60, ""),
    (&["AAAAAAAAAAAAAAAAAAAAA"], 70, "%"),
    // Work and monitoring
    (&["ntn_", "secret_", "lin_api_", "lin_oauth_", "figd_", "CFPAT-", "phx_", "tfp_"], 36, ""),
    (&["pat-na1-", "pat-na2-", "pat-eu1-", "NRAK-", "NRII-"], 27, ""),
    (&["sl.", "sk.eyJ", "dt0c01."], 60, "."),
    (&["glsa_", "sntryu_", "sntrya_"], 32, ""),
    (&["glc_", "sntrys_"], 32, "+/="),
];

/// A service that is not listed most often has one of these in its prefix.
#[rustfmt::skip]
pub const TELLING_WORDS: &[&str] = &[
    "sk", "pat", "secret", "token", "tok", "tkn", "apikey", "api", "live",
];

/// The start of a URL whose last part lets anybody post.
#[rustfmt::skip]
pub const WEBHOOKS: &[&str] = &[
    "hooks.slack.com/services/", "hooks.slack.com/workflows/", "hooks.slack.com/triggers/",
    "discord.com/api/webhooks/", "discordapp.com/api/webhooks/", "webhook.office.com/webhookb2/",
    "hooks.zapier.com/hooks/catch/", "wh.jandi.com/connect-api/webhook/",
    "hook.dooray.com/services/",
];
