//! The settings of OAuth.

use clap::Args;

use super::Error;
use crate::Store;
use crate::transport::http::OAuth;

#[derive(Clone, Args)]
#[command(about = None, long_about = None)]
pub(super) struct OAuthSettings {
    /// Let in the holders of this issuer's JWTs; with --access tokens, those of the store's tokens too
    #[arg(long, value_name = "URL", env = "TOOLCAT_OAUTH_ISSUER", requires = "public_url", help_heading = HEADING)]
    oauth_issuer: Option<String>,
    /// The address at which clients reach this server, without an endpoint's path
    #[arg(long, value_name = "URL", env = "TOOLCAT_PUBLIC_URL", requires = ISSUER, help_heading = HEADING)]
    public_url: Option<String>,
    /// Also take tokens for this audience; repeat it or use commas for more
    #[arg(long, value_name = "AUD", env = "TOOLCAT_OAUTH_AUDIENCE", value_delimiter = ',')]
    #[arg(requires = ISSUER, help_heading = HEADING)]
    oauth_audience: Vec<String>,
    /// What the issuer puts before each scope's name, such as api://library/
    #[arg(long, value_name = "TEXT", env = "TOOLCAT_OAUTH_SCOPE_PREFIX", requires = ISSUER, help_heading = HEADING)]
    oauth_scope_prefix: Option<String>,
    /// The claim that names the account [default: sub]
    #[arg(long, value_name = "CLAIM", env = "TOOLCAT_OAUTH_ACCOUNT_CLAIM", requires = ISSUER, help_heading = HEADING)]
    oauth_account_claim: Option<String>,
    /// The claim that names the plan, in place of the account's plan in the store
    #[arg(long, value_name = "CLAIM", env = "TOOLCAT_OAUTH_PLAN_CLAIM", requires = ISSUER, help_heading = HEADING)]
    oauth_plan_claim: Option<String>,
}

const HEADING: &str = "OAuth";
const ISSUER: &str = "oauth_issuer";

impl OAuthSettings {
    pub fn has_issuer(&self) -> bool {
        self.oauth_issuer.is_some()
    }

    /// `None` if no issuer is named.
    pub fn build(&self, store: Option<&Store>) -> Result<Option<OAuth>, Error> {
        let (Some(issuer), Some(url)) = (&self.oauth_issuer, &self.public_url) else { return Ok(None) };
        let mut oauth = OAuth::new(issuer, url).map_err(Error::new)?;
        oauth = self.oauth_audience.iter().fold(oauth, OAuth::audience);
        oauth = self.oauth_scope_prefix.iter().fold(oauth, OAuth::scope_prefix);
        oauth = self.oauth_account_claim.iter().fold(oauth, OAuth::account_claim);
        oauth = store.into_iter().cloned().fold(oauth, OAuth::plans_from);
        Ok(Some(self.oauth_plan_claim.iter().fold(oauth, OAuth::plan_claim)))
    }
}
