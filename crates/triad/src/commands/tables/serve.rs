//! `triad serve`.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;
use serde_json::json;
use triad_server::{Hub, Limits, Listener, Signup, Tls, discord, telnet, web};
use url::Url;

use super::DataOption;
use crate::diagnostics;
use crate::output::{BOLD, DIM, Output};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    data: DataOption,
    /// The port for browsers. 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 7333)]
    port: u16,
    /// The port for MUD clients. 0 picks a free one. With none, telnet is off
    #[arg(long, value_name = "PORT")]
    telnet: Option<u16>,
    /// Let phones and computers on your network in, and print an address for them
    #[arg(long, conflicts_with = "listen")]
    lan: bool,
    /// The address to listen on
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    listen: IpAddr,
    /// The address that players use, such as https://triad.example.org
    #[arg(long, value_name = "URL", value_parser = web::public_url)]
    public_url: Option<Url>,
    /// A proxy or tunnel stands in front, and names each client last in X-Forwarded-For
    #[arg(long, requires = "public_url")]
    behind_proxy: bool,
    /// A certificate chain, as PEM, to serve with TLS
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The certificate's private key, as PEM
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// Print a one-time link that lets the owner back in
    #[arg(long)]
    owner_link: bool,
    #[command(flatten)]
    discord: discord::Options,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    telnet_limits: telnet::TelnetLimits,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<()> {
        // Reporting that the log cannot be written would panic, as it goes to the same place.
        tracing_subscriber::fmt().with_writer(std::io::stderr).with_target(false).log_internal_errors(false).init();
        // With the usual limit on open files, fewer people can connect, and that is all.
        _ = rlimit::increase_nofile_limit(u64::MAX);
        tokio::runtime::Runtime::new()?.block_on(self.serve(out))
    }

    async fn serve(mut self, out: &mut Output) -> Result<()> {
        let tls = self.tls_cert.as_ref().zip(self.tls_key.as_ref()).map(|(cert, key)| Tls::load(cert, key));
        let tls = tls.transpose().map_err(|why| anyhow!(why))?;
        let discord = self.discord.access().map_err(|why| anyhow!(why))?;
        let interface = if self.lan { Ipv4Addr::UNSPECIFIED.into() } else { self.listen };
        let bind = async |port| {
            let address = SocketAddr::new(interface, port);
            Listener::bind(address, tls.clone()).await.with_context(|| format!("cannot listen on {address}"))
        };
        let listener = bind(self.port).await?;
        let telnet = if let Some(port) = self.telnet { Some(bind(port).await?) } else { None };
        let telnet_address = telnet.as_ref().map(Listener::address).transpose()?;
        if self.behind_proxy && self.limits.signup == Signup::Local {
            // Through a tunnel, everyone seems to be on this machine.
            self.limits.signup = Signup::Invited;
        }

        let (scheme, port) = (if tls.is_some() { "https" } else { "http" }, listener.address()?.port());
        let url_of = |ip| Url::parse(&format!("{scheme}://{}", SocketAddr::new(ip, port)));
        let here = url_of(if interface.is_unspecified() { Ipv4Addr::LOCALHOST.into() } else { interface })?;
        let lan = (interface.is_unspecified() && self.public_url.is_none()).then(|| own_address(interface));
        let lan = match lan.transpose() {
            // A service may start before its network is up, and is of use once it is.
            Err(why) if !self.lan => {
                diagnostics::warn(&why.to_string());
                None
            }
            lan => lan?,
        };
        let shared = self.public_url.clone().or(lan.map(url_of).transpose()?);

        let hub = Hub::start(self.data.open()?, self.limits);
        let mut stop = stop_signals()?;
        let welcome = hub.owner_link(self.owner_link).await?;
        let welcome = welcome.map(|secret| web::welcome_url(self.public_url.as_ref().unwrap_or(&here), &secret));
        discord.into_iter().for_each(|access| discord::serve(access, &hub, shared.clone().unwrap_or(here.clone())));
        web::serve(
            listener,
            &hub,
            web::Address { url: shared.clone().unwrap_or(here.clone()), is_behind_proxy: self.behind_proxy },
        );
        telnet.into_iter().for_each(|listener| telnet::serve(listener, &hub, self.telnet_limits));

        out.json(
            &json!({ "url": here.as_str(), "shared_url": shared.as_ref().map(Url::as_str), "owner_link": welcome, "telnet": telnet_address }),
        );
        out.styled(BOLD, &format!("Triad is ready at {here}"));
        if let Some(address) = telnet_address {
            out.text(&format!("MUD clients connect to {address}{}", if tls.is_some() { ", with TLS" } else { "" }));
        }
        match &shared {
            Some(url) => {
                out.text(&format!("Players reach it at {url}"));
                let code = QrCode::new(url.as_str())?;
                out.document(&code.render().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build());
            }
            None if interface.is_loopback() => {
                out.styled(DIM, "Only this machine can reach it. Add --lan to let phones in.")
            }
            None => {}
        }
        if let Some(link) = &welcome {
            out.text("Open this link to come in as the owner. It works once:");
            out.styled(BOLD, &format!("  {link}"));
        }
        out.flush();

        stop.recv().await;
        tracing::info!("stopping");
        hub.stop().await;
        Ok(())
    }
}

/// The address by which others on the network reach a server that listens on all of this machine's.
fn own_address(interface: IpAddr) -> Result<IpAddr> {
    let found = match local_ip_address::local_ip() {
        Err(_) if interface.is_ipv6() => local_ip_address::local_ipv6(),
        found => found,
    };
    found.context("cannot find this machine on a network; give the address that players use with --public-url")
}

/// Ctrl-C, or a service manager's request to stop.
fn stop_signals() -> Result<tokio::sync::mpsc::Receiver<()>> {
    let (sender, signals) = tokio::sync::mpsc::channel(1);
    #[cfg(unix)]
    {
        let (mut terminate, sender) =
            (tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?, sender.clone());
        tokio::spawn(async move { terminate.recv().await.map(|()| sender.try_send(())) });
    }
    ctrlc::set_handler(move || _ = sender.try_send(())).context("cannot listen for Ctrl-C")?;
    Ok(signals)
}
