//! Which sites an uninstall takes the hooks from.

use std::collections::BTreeSet;

use crate::error::Result;
use crate::host::Host;
use crate::policy::Policy;
use crate::receipt::{Receipt, Role};
use crate::site::Site;
use crate::sys::fs;

pub struct Leaving {
    pub sites: Vec<Site>,
    /// Nothing that we installed keeps the hooks.
    pub is_last: bool,
    /// Those that keep entries which a colleague has committed.
    pub of_a_team: Vec<Site>,
}

impl Leaving {
    pub fn of(
        host: &dyn Host,
        chosen: &[Site],
        receipt: &Receipt,
        policy: &Policy,
    ) -> Result<Leaving> {
        // Entries that came with a clone count, since they would be left naming missing scripts.
        // A site whose config is a link to a chosen site's does not.
        let mut sites: BTreeSet<_> = host.protected_sites(policy)?.into_iter().collect();
        let config_of = |site: &Site| fs::real_path(&host.config_path(site));
        let recorded = receipt.protected().filter(|site| chosen.contains(site));
        let chosen_configs: BTreeSet<_> = recorded.map(config_of).collect();
        sites.retain(|site| !chosen_configs.contains(&config_of(site)));
        sites.retain(|site| !works_without_us(host, site, receipt));
        sites.extend(receipt.protected().cloned());
        sites.retain(|site| receipt.sites.get(site) != Some(&Role::Auditor));
        let is_last = chosen.is_empty()
            || sites
                .iter()
                .all(|site| chosen.contains(site) || host.is_gone(site));
        if !is_last {
            let chosen: BTreeSet<_> = chosen.iter().cloned().collect();
            return Ok(Leaving {
                sites: chosen.into_iter().collect(),
                is_last,
                of_a_team: Vec::new(),
            });
        }
        sites.extend(receipt.sites.keys().cloned());
        sites.extend(host.auditor_site(policy));
        let (of_a_team, sites) = sites.into_iter().partition(|site| {
            host.is_committed(site) && !receipt.sites.contains_key(site) && !chosen.contains(site)
        });
        Ok(Leaving {
            sites,
            is_last,
            of_a_team,
        })
    }
}

/// Whether we never installed to a site, and the scripts that it names will be there when we have left.
fn works_without_us(host: &dyn Host, site: &Site, receipt: &Receipt) -> bool {
    let Ok(scripts) = host.scripts_of(site) else {
        return false;
    };
    !receipt.files.is_empty()
        && !receipt.sites.contains_key(site)
        && scripts.iter().all(|script| {
            let written = receipt.written(host.root(), script);
            script.is_file() && written.is_none_or(|written| written.original.is_some())
        })
}
