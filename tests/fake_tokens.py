"""Credentials that belong to nobody, assembled at run time so that no file holds one.

`token()` is a GitHub token; `token("Stripe key", seed=2)` is any of `FAMILIES`, the same each run.
"""

import base64
import json
import random
import re
import string

_ALPHABETS = {
    "a": string.ascii_letters + string.digits,
    "b": string.ascii_letters + string.digits + "+/",
    "u": string.ascii_letters + string.digits + "-_",
    "h": "0123456789abcdef",
    "d": string.digits,
    "L": string.ascii_letters,
    "l": string.ascii_lowercase + string.digits,
    "U": string.ascii_uppercase + string.digits,
    "T": string.ascii_uppercase + "234567",
}
# `{a36}` is 36 characters of alphabet `a`. The secret is the whole, or what lies within « ».
_SHAPES = {
    "GitHub token": "ghp_{a36}",
    "GitHub fine-grained token": "github_pat_{a22}_{a59}",
    "GitLab token": "glpat-{u20}",
    "GitLab runner registration token": "GR1348941{u20}",
    "Atlassian token": "ATATT3{u177}={U8}",
    "Bitbucket app password": "ATBB{a32}",
    "CircleCI token": "CCIPAT_{a22}_{h40}",
    "Buildkite token": "bkua_{h40}",
    "Sourcegraph token": "sgp_{h16}_{h40}",
    "SonarQube token": "squ_{h40}",
    "npm token": "npm_{a36}",
    "PyPI token": "pypi-AgEIcHlwaS5vcmc{u120}",
    "RubyGems key": "rubygems_{h48}",
    "NuGet key": "oy2{l43}",
    "Docker Hub token": "dckr_pat_{u27}",
    "Artifactory token": "AKCp{a69}",
    "AWS access key": "AKIA{T16}",
    "Amazon Bedrock key": "ABSK{b128}",
    "Google API key": "AIza{u35}",
    "Google OAuth client secret": "GOCSPX-{u28}",
    "Google OAuth access token": "ya29.{u160}",
    "Google OAuth refresh token": "1//0{u99}",
    "Azure access key": "AccountName=store;AccountKey=«{b86}==»;EndpointSuffix=core.windows.net",
    "Azure shared access signature": "https://files.invalid/a?sv=2024-11-04&sig=«{a43}%3D»&sp=r",
    "Microsoft Entra client secret": "{a3}8Q~{u33}{a1}",
    "Alibaba Cloud access key": "LTAI{a20}",
    "DigitalOcean token": "dop_v1_{h64}",
    "Heroku key": "HRKU-{u60}",
    "Fly.io token": "fo1_{u43}",
    "Netlify token": "nfp_{a36}",
    "Tailscale key": "tskey-auth-{a12}CNTRL-{a33}",
    "Terraform Cloud token": "{a14}.atlasv1.{a67}",
    "Pulumi token": "pul-{h40}",
    "Vault token": "hvs.{u95}",
    "Doppler token": "dp.st.dev.{a43}",
    "1Password service account token": "ops_eyJ{a300}",
    "age secret key": "AGE-SECRET-KEY-1{U58}",
    "Anthropic key": "sk-ant-api03-{u93}AA",
    "OpenRouter key": "sk-or-v1-{h64}",
    "OpenAI key": "sk-proj-{u74}T3BlbkFJ{u74}",
    "Hugging Face token": "hf_{L34}",
    "Groq key": "gsk_{a52}",
    "xAI key": "xai-{a80}",
    "Perplexity key": "pplx-{a48}",
    "Replicate token": "r8_{a37}",
    "LangSmith key": "lsv2_pt_{h32}_{h10}",
    "Pinecone key": "pcsk_{a6}_{a63}",
    "Databricks token": "dapi{h32}",
    "PlanetScale token": "pscale_tkn_{u43}",
    "Supabase key": "sbp_{h40}",
    "Stripe key": "sk_live_{a24}",
    "Webhook signing secret": "whsec_{a32}",
    "Square token": "sq0csp-{u43}",
    "Shopify token": "shpat_{h32}",
    "Slack token": "xoxb-{d12}-{d13}-{a24}",
    "Slack webhook": "https://hooks.slack.com/services/«T{U10}/B{U10}/{a24}»",
    "Discord webhook": "https://discord.com/api/webhooks/{d19}/«{u68}»",
    "Discord bot token": "M{a25}.G{u5}.{u38}",
    "Telegram bot token": "{d10}:AA{u33}",
    "Twilio key": "SK{h32}",
    "SendGrid key": "SG.{u22}.{u43}",
    "Mailgun key": "key-{h32}",
    "Mailchimp key": "{h32}-us{d2}",
    "Brevo key": "xkeysib-{h64}-{a16}",
    "Sentry token": "sntryu_{h64}",
    "Grafana token": "glsa_{a32}_{h8}",
    "New Relic key": "NRAK-{U27}",
    "Dynatrace token": "dt0c01.{T24}.{T64}",
    "Postman key": "PMAK-{h24}-{h34}",
    "Linear key": "lin_api_{a40}",
    "Notion token": "ntn_{d11}{a35}",
    "Figma token": "figd_{u40}",
    "Airtable token": "pat{a14}.{h64}",
    "Mapbox secret token": "sk.eyJ{u60}.{u22}",
    "JSON Web Token": "{J0}.{J1}.{u43}",
}
FAMILIES = tuple(_SHAPES)

# Secrets with no shape of their own, in the settings that give them away.
SETTINGS = {
    "env": "export DB_PASSWORD=«{L3}{d2}{a11}»",
    "env key": "AWS_SECRET_ACCESS_KEY=«{a1}{b39}»",
    "JSON": '{"user": "app", "password": "«{L3}{d2}{a11}»"}',
    "JSON key": '{"apiKey": "«{h32}»"}',
    "YAML": "auth:\n  client_secret: «{a40}»\n",
    "INI": "[default]\naws_secret_access_key = «{a1}{b39}»\n",
    "code": 'SECRET_KEY = "«{h64}»"',
    "XML": "<password>«{L3}{d2}{a11}»</password>",
    "flag": "deploy --token «{a32}» --yes",
    "URL": "postgres://app:«{L3}{d2}{a11}»@db.invalid:5432/app",
    "query": "https://api.invalid/v1?access_token=«{a32}»&page=2",
    "bearer": 'curl -H "Authorization: Bearer «{a40}»" https://api.invalid',
    "basic": "Authorization: Basic «{a27}=»",
    "curl": "curl -u app:«{L3}{d2}{a11}» https://api.invalid",
}


def sample(name, seed=0):
    """(text, the secret within it) for a name in FAMILIES or SETTINGS."""
    chance = random.Random(f"{name} {seed}")

    def fill(slot):
        if slot[1] == "J":
            claims = {"sub": str(chance.getrandbits(60))} if int(slot[2]) else {"alg": "HS256"}
            return base64.urlsafe_b64encode(json.dumps(claims).encode()).decode().rstrip("=")
        return "".join(chance.choices(_ALPHABETS[slot[1]], k=int(slot[2])))

    text = re.sub(r"\{(\w)(\d+)\}", fill, (_SHAPES | SETTINGS)[name])
    secret = re.search("«(.*)»", text)
    return re.sub("[«»]", "", text), secret[1] if secret else text


def token(family="GitHub token", seed=0):
    return sample(family, seed)[0]


def private_key(label="RSA PRIVATE KEY", seed=0):
    body = base64.encodebytes(random.Random(seed).randbytes(400)).decode()
    return f"-----BEGIN {label}-----\n{body}-----END {label}-----"
