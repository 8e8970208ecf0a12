format: 1
name: observatory
languages: [en, es]
account_tool: allowance
unpaid_rate: 4/minute
defaults: {timeout: 20s}
limits:
  - {per: session, concurrent: 3, backoff: 700ms, error: DOME_FULL}
  - {per: token, concurrent: 5, error: KEY_BUSY}
quotas:
  exposures: {resets: daily, error: NIGHT_OVER}
  spectra: {resets: monthly, error: NO_SPECTRA}
plans:
  amateur:
    rate: [3/second, 7/minute, 12/hour]
    quotas: {exposures: 4, spectra: 2}
    credits: {starting: 7}
  club:
    quotas: {exposures: 6, spectra: 3}
    credits: {starting: 10, monthly: 100}
  institute:
    rate_without_credits: amateur
    quotas: {exposures: unlimited, spectra: unlimited}
    credits: {monthly: 300}
  campus:
    rate: 2/minute
    rate_per: token
    quotas: {exposures: 0, spectra: 0}
errors:
  DOME_FULL: {extends: SESSION_BUSY}
  KEY_BUSY: {extends: ACCOUNT_BUSY}
  MOUNT_BUSY: {replaces: ACCOUNT_BUSY}
  SLOW_DOWN: {replaces: RATE_LIMITED}
  NIGHT_OVER: {extends: QUOTA_EXCEEDED}
  NO_SPECTRA: {extends: QUOTA_EXCEEDED}
  NO_FUNDS: {replaces: INSUFFICIENT_CREDITS}
  CLOUDY:
    http_status: 409
    message: {en: The sky is overcast., es: El cielo está cubierto.}
