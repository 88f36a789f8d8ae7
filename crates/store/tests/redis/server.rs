//! A Redis of a test's own, set up as the test likes.

use std::fs::{self, File};
use std::net::TcpListener;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use redis::FromRedisValue;
use tempfile::TempDir;

use crate::support::eventually;

pub(crate) struct Server {
    process: Child,
    pub(crate) port: u16,
    folder: TempDir,
}

impl Server {
    pub(crate) fn start(options: &str) -> Self {
        Self::start_in(tempfile::tempdir().unwrap(), options)
    }

    pub(crate) fn start_in(folder: TempDir, options: &str) -> Self {
        let [port, spare] =
            [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap()).map(|free| free.local_addr().unwrap().port());
        let options = format!("redis.conf --bind 127.0.0.1 --port PORT --unixsocket redis.sock {options}");
        File::options().create(true).append(true).open(folder.path().join("redis.conf")).unwrap();
        let process = Command::new("redis-server")
            .args(options.replace("PORT", &port.to_string()).replace("SPARE", &spare.to_string()).split_whitespace())
            .current_dir(&folder)
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        let server = Self { process, port, folder };
        eventually("Redis listens", || UnixStream::connect(server.file("redis.sock")).is_ok());
        server
    }

    /// It watches `primary` as the service `main`, and needs no other to agree.
    pub(crate) fn sentinel(primary: &Self, settings: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let watch = format!("sentinel monitor main 127.0.0.1 {} 1", primary.port);
        let times = "sentinel down-after-milliseconds main 2000\nsentinel failover-timeout main 5000";
        fs::write(folder.path().join("redis.conf"), format!("{watch}\n{times}\n{settings}\n")).unwrap();
        Self::start_in(folder, "--sentinel")
    }

    pub(crate) fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn ask<T: FromRedisValue>(&self, command: &str) -> T {
        let client = redis::Client::open(format!("unix://{}", self.file("redis.sock").display())).unwrap();
        let words: Vec<&str> = command.split(' ').collect();
        redis::cmd(words[0]).arg(&words[1..]).query(&mut client.get_connection().unwrap()).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = (self.process.kill(), self.process.wait());
    }
}
