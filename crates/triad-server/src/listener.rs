//! Accepts connections, up to a limit, with or without TLS.

use std::io;
use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::server::TlsStream;
use tokio_util::either::Either;

use crate::hub::Hub;

const HANDSHAKE: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub struct Tls(TlsAcceptor);

impl Tls {
    /// Reads a certificate chain and its key, both as PEM.
    pub fn load(certificate: &Path, key: &Path) -> Result<Self, String> {
        let unreadable = |path: &Path, cause| format!("cannot read {}: {cause}", path.display());
        let chain = CertificateDer::pem_file_iter(certificate).and_then(Iterator::collect);
        let chain = chain.map_err(|cause| unreadable(certificate, cause))?;
        let key = PrivateKeyDer::from_pem_file(key).map_err(|cause| unreadable(key, cause))?;
        #[allow(deprecated, reason = "the provider with post-quantum key exchange takes minutes more to build")]
        let builder =
            ServerConfig::builder_with_provider(ring::default_provider().into()).with_safe_default_protocol_versions();
        let config = builder.and_then(|builder| builder.with_no_client_auth().with_single_cert(chain, key));
        Ok(Self(Arc::new(config.map_err(|cause| format!("cannot use {}: {cause}", certificate.display()))?).into()))
    }
}

pub type Stream = Either<TcpStream, Box<TlsStream<TcpStream>>>;

pub struct Connection {
    pub stream: Stream,
    pub peer: SocketAddr,
    /// It counts towards the limit on connections for as long as this is kept.
    pub permit: OwnedSemaphorePermit,
}

pub struct Listener {
    socket: TcpListener,
    tls: Option<Tls>,
}

impl Listener {
    pub async fn bind(address: SocketAddr, tls: Option<Tls>) -> io::Result<Self> {
        Ok(Self { socket: TcpListener::bind(address).await?, tls })
    }

    pub fn address(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    /// Serves each connection in a task of the hub's, until the hub stops.
    pub fn serve<F>(self, hub: &Hub, serve: impl Fn(Connection) -> F + Send + Sync + 'static)
    where
        F: Future<Output = ()> + Send + 'static,
    {
        let (room, serve) = (Arc::new(Semaphore::new(hub.limits().most_connections as usize)), Arc::new(serve));
        let own_hub = hub.clone();
        let accept = async move {
            loop {
                let (socket, peer) = match self.socket.accept().await {
                    Ok(accepted) => accepted,
                    Err(cause) => {
                        tracing::warn!("cannot accept a connection: {cause}");
                        tokio::time::sleep(Duration::from_millis(100)).await;
                        continue;
                    }
                };
                let Ok(permit) = Arc::clone(&room).try_acquire_owned() else { continue };
                let (tls, serve) = (self.tls.clone(), Arc::clone(&serve));
                own_hub.spawn(async move {
                    // Boxed, so that a connection without TLS does not carry the handshake's buffers.
                    if let Ok(Ok(stream)) = Box::pin(tokio::time::timeout(HANDSHAKE, secure(socket, tls))).await {
                        serve(Connection { stream, peer, permit }).await;
                    }
                });
            }
        };
        let stopping = hub.stopping().clone();
        hub.spawn(async move { _ = stopping.run_until_cancelled(accept).await });
    }
}

async fn secure(socket: TcpStream, tls: Option<Tls>) -> io::Result<Stream> {
    socket.set_nodelay(true)?;
    Ok(match tls {
        None => Either::Left(socket),
        Some(Tls(acceptor)) => Either::Right(acceptor.accept(socket).await?.into()),
    })
}
