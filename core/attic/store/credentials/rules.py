"""What a credential looks like.

A token rule is (kind, keywords, pattern). The pattern runs only when a long word of the text
holds one of the keywords. If it has a group, the group is the secret; otherwise the match is.

To keep the scan linear, an open-ended repeat is possessive, and nothing that can fail follows it.
"""

SHORTEST_TOKEN = 16

_ALNUM = "[A-Za-z0-9]"
_URL64 = r"[\w-]"
_BASE64 = "[A-Za-z0-9+/=]"
_HEX = "[a-f0-9]"

TOKENS: tuple[tuple[str, str, str], ...] = (
    # Source hosting and CI
    ("GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", r"gh[pousr]_\w{20,}+(?>(?:\.[\w-]{20,}+)*)"),
    ("GitHub fine-grained token", "github_pat_", r"github_pat_\w{22,}+"),
    (
        "GitLab token",
        "glpat- gldt- glrt- glptt- glft- glcbt- glimt- gloas- glsoat- glagent- glffct-",
        rf"gl(?:pat|dt|rt|ptt|ft|cbt|imt|oas|soat|agent|ffct)-{_URL64}{{20,}}+"
        r"(?:\.[0-9a-z]{2}\.[0-9a-z]{9}|\.[0-9a-z]{9}\b)?",
    ),
    ("GitLab runner registration token", "GR1348941", rf"GR1348941{_URL64}{{20,}}+"),
    ("Atlassian token", "ATATT3 ATCTT3", r"AT[AC]TT3[\w=-]{40,}+"),
    ("Bitbucket app password", "ATBB", rf"ATBB{_ALNUM}{{28,}}+"),
    ("CircleCI token", "CCIPAT_ CCIPRJ_", r"CCIP(?:AT|RJ)_\w{40,}+"),
    ("Buildkite token", "bkua_", rf"bkua_{_ALNUM}{{40,}}+"),
    ("Sourcegraph token", "sgp_", r"sgp_\w{40,}+"),
    ("SonarQube token", "squ_ sqp_ sqa_", rf"sq[upa]_{_HEX}{{40,}}+"),
    # Package registries
    ("npm token", "npm_", rf"npm_{_ALNUM}{{36,}}+"),
    ("PyPI token", "pypi-AgE", rf"pypi-AgE{_URL64}{{50,}}+"),
    ("RubyGems key", "rubygems_", rf"rubygems_{_HEX}{{48,}}+"),
    ("NuGet key", "oy2", r"oy2[a-z0-9]{43}\b"),
    ("Docker Hub token", "dckr_", rf"dckr_[po]at_{_URL64}{{24,}}+"),
    ("Artifactory token", "AKCp cmVmdGtu", rf"(?:AKCp|cmVmdGtu){_ALNUM}{{50,}}+"),
    # Clouds and hosting
    ("AWS access key", "AKIA ASIA ABIA ACCA", r"A(?:KIA|SIA|BIA|CCA)[A-Z0-9]{16}(?![A-Za-z0-9])"),
    ("Amazon Bedrock key", "ABSK", rf"ABSK{_BASE64}{{100,}}+"),
    ("Google API key", "AIza", rf"AIza{_URL64}{{35,}}+"),
    ("Google OAuth client secret", "GOCSPX-", rf"GOCSPX-{_URL64}{{28,}}+"),
    ("Google OAuth access token", "ya29.", rf"ya29\.(?:c\.)?{_URL64}{{30,}}+"),
    ("Google OAuth refresh token", "1//0", rf"1//0{_URL64}{{40,}}+"),
    (
        "Azure access key",
        "AccountKey= AccessKey=",
        rf"(?:Account|SharedAccess)Key=({_BASE64}{{40,}}+)",
    ),
    ("Azure shared access signature", "&sig= ?sig=", r"[?&]sig=([A-Za-z0-9%+/=]{43,}+)"),
    ("Microsoft Entra client secret", "Q~", r"[\w~.]{3}\dQ~[\w~.-]{30,33}[\w~-]"),
    ("Alibaba Cloud access key", "LTAI", rf"LTAI{_ALNUM}{{16,20}}\b"),
    ("DigitalOcean token", "_v1_", rf"do[por]_v1_{_HEX}{{64,}}+"),
    ("Heroku key", "HRKU-", rf"HRKU-{_URL64}{{36,}}+"),
    ("Fly.io token", "fo1_ fm2_", rf"f(?:o1_{_URL64}{{43,}}+|m2_{_BASE64}{{100,}}+)"),
    ("Netlify token", "nfp_", rf"nfp_{_ALNUM}{{36,}}+"),
    ("Tailscale key", "tskey-", rf"tskey-[a-z]{{3,10}}-{_URL64}{{24,}}+"),
    ("Terraform Cloud token", ".atlasv1.", rf"{_ALNUM}{{14}}\.atlasv1\.[\w=-]{{60,}}+"),
    ("Pulumi token", "pul-", rf"pul-{_HEX}{{40,}}+"),
    # Secret managers
    ("Vault token", "hvs. hvb. hvr.", rf"hv[sbr]\.{_URL64}{{24,}}+"),
    ("Doppler token", "dp.", rf"dp\.(?:pt|st|sa|ct)\.(?:[\w-]{{2,35}}\.)?{_ALNUM}{{40,}}+"),
    ("1Password service account token", "ops_eyJ", r"ops_eyJ[\w+/=-]{100,}+"),
    ("age secret key", "AGE-SECRET-KEY-1", r"AGE-SECRET-KEY-1[A-Z0-9]{58,}+"),
    # Model providers
    ("Anthropic key", "sk-ant-", rf"sk-ant-{_URL64}{{20,}}+"),
    ("OpenRouter key", "sk-or-v1-", rf"sk-or-v1-{_HEX}{{64,}}+"),
    ("OpenAI key", "sk-", rf"sk-(?:(?:proj|svcacct|admin)-{_URL64}{{20,}}+|{_ALNUM}{{20,}}+)"),
    ("Hugging Face token", "hf_", rf"hf_{_ALNUM}{{34,}}+"),
    ("Groq key", "gsk_", rf"gsk_{_ALNUM}{{48,}}+"),
    ("xAI key", "xai-", rf"xai-{_ALNUM}{{60,}}+"),
    ("Perplexity key", "pplx-", rf"pplx-{_ALNUM}{{48,}}+"),
    ("Replicate token", "r8_", rf"r8_{_ALNUM}{{37,}}+"),
    ("LangSmith key", "lsv2_", r"lsv2_(?:pt|sk)_\w{40,}+"),
    ("Pinecone key", "pcsk_", r"pcsk_\w{50,}+"),
    # Databases
    ("Databricks token", "dapi", rf"dapi{_HEX}{{32,}}+(?:-\d)?"),
    ("PlanetScale token", "pscale_", r"pscale_(?:tkn|pw|oauth)_[\w=-]{32,}+"),
    ("Supabase key", "sbp_ sb_secret_", rf"sb(?:p_{_HEX}{{40,}}+|_secret_{_URL64}{{30,}}+)"),
    # Payments and shops
    ("Stripe key", "k_live_ k_test_", rf"[sr]k_(?:live|test)_{_ALNUM}{{16,}}+"),
    ("Webhook signing secret", "whsec_", rf"whsec_{_BASE64}{{24,}}+"),
    ("Square token", "sq0", rf"sq0(?:atp|csp)-{_URL64}{{22,}}+"),
    ("Shopify token", "shpat_ shpca_ shppa_ shpss_", r"shp(?:at|ca|pa|ss)_[a-fA-F0-9]{32,}+"),
    # Chat and mail
    ("Slack token", "xox xapp-", r"x(?:oxe\.xox[bp]|ox[abeoprs]|app)-[A-Za-z0-9-]{16,}+"),
    (
        "Slack webhook",
        "hooks.slack.com/",
        r"hooks\.slack\.com/(?:services|workflows|triggers)/([A-Za-z0-9/]{30,}+)",
    ),
    ("Discord webhook", "/api/webhooks/", rf"\.com/api/webhooks/\d{{17,20}}/({_URL64}{{60,}}+)"),
    ("Telegram bot token", ":AA", rf"(?<!\d)(\d{{8,10}}:AA{_URL64}{{32,}}+)"),
    ("Twilio key", "SK", rf"SK{_HEX}{{32}}\b"),
    ("SendGrid key", "SG.", rf"SG\.{_URL64}{{20,24}}\.{_URL64}{{40,}}+"),
    ("Mailgun key", "key-", rf"key-(?<![_-]key-){_HEX}{{32}}(?![\w-])"),
    ("Mailchimp key", "-us", rf"{_HEX}{{32}}-us\d\d?\b"),
    ("Brevo key", "xkeysib-", rf"xkeysib-{_URL64}{{64,}}+"),
    # Monitoring and office tools
    ("Sentry token", "sntrys_ sntryu_", r"sntry[su]_[\w+/=]{60,}+"),
    ("Grafana token", "glsa_ glc_", rf"gl(?:sa_\w{{41,}}+|c_{_BASE64}{{32,}}+)"),
    ("New Relic key", "NRAK-", r"NRAK-[A-Z0-9]{27,}+"),
    ("Dynatrace token", "dt0c01.", r"dt0c01\.[A-Z0-9]{24}\.[A-Z0-9]{64,}+"),
    ("Postman key", "PMAK-", rf"PMAK-{_HEX}{{24}}-{_HEX}{{34,}}+"),
    ("Linear key", "lin_api_", rf"lin_api_{_ALNUM}{{40,}}+"),
    ("Notion token", "ntn_", rf"ntn_{_ALNUM}{{40,}}+"),
    ("Figma token", "figd_", rf"figd_{_URL64}{{40,}}+"),
    ("Airtable token", "pat", rf"pat{_ALNUM}{{14}}\.{_HEX}{{64,}}+"),
    ("Mapbox secret token", "sk.eyJ", rf"sk\.eyJ{_URL64}{{20,}}+(?:\.{_URL64}++)?"),
    (
        "Discord bot token",
        ".G .H .X .Y .Z",
        rf"[MNO]{_URL64}{{23,27}}\.{_URL64}{{6}}\.{_URL64}{{27,}}+",
    ),
    # Here the look-behind keeps the scan linear: each run of characters is tried once.
    (
        "JSON Web Token",
        "eyJ",
        rf"eyJ(?:(?<![\w-]eyJ)|(?<=\\[nrt]eyJ)|(?<=%[23][0D]eyJ)){_URL64}{{10,}}+"
        rf"\.{_URL64}*+(?>(?:\.{_URL64}{{10,}}+){{1,3}})",
    ),
)

# Words that make the value they name a secret.
PASSWORD_NAMES = "password passwd passphrase passcode pass pwd pw psk passwort kennwort senha"
KEY_NAMES = "secret token credential key auth"

# Secrets with no shape of their own, told by what surrounds them: (reader, lower-case keywords).
CONTEXTS: tuple[tuple[str, str], ...] = (
    ("private key", "-----begin putty-user-key-file"),
    ("url", "://"),
    ("header", "bearer authorization"),
    ("assignment", f"{PASSWORD_NAMES} {KEY_NAMES}"),
    ("phrase", f"{PASSWORD_NAMES} {KEY_NAMES}"),
)
