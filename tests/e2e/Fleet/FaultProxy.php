<?php

declare(strict_types=1);

namespace Tests\Fleet;

use Tests\Support\Process;
use Tests\Support\Services;
use Tests\Support\Testbed;

/** Runs fixtures/fault-proxy.php in front of one of the shared servers. */
final class FaultProxy
{
    public readonly int $port;

    public readonly string $folder;

    /** With `$tls` it speaks TLS, under a certificate that only `caFile()` vouches for. */
    public function __construct(
        private readonly string $store,
        private readonly bool $tls = false,
    ) {
        $this->folder = Testbed::folder();
        $this->play('none');
        touch("{$this->folder}/held");
        touch("{$this->folder}/requests");
        $upstream = $store === 'queen' ? parse_url(Services::queenUrl(), PHP_URL_PORT) : Services::redisPort();
        $script = dirname(__DIR__) . '/fixtures/fault-proxy.php';
        $process = new Process([PHP_BINARY, $script, $this->folder, $upstream, ...($tls ? [$this->certify()] : [])]);
        while (!str_contains($process->output(), "\n") && $process->isRunning()) {
            usleep(10_000);
        }
        $this->port = (int) $process->output();
    }

    public function play(string $fault): void
    {
        file_put_contents("{$this->folder}/next-fault", $fault);
        rename("{$this->folder}/next-fault", "{$this->folder}/fault");
    }

    public function url(): string
    {
        $schemes = $this->store === 'queen' ? ['http', 'https'] : ['redis', 'rediss'];

        return "{$schemes[(int) $this->tls]}://127.0.0.1:{$this->port}";
    }

    /** What sends an application through it. */
    public function env(): array
    {
        return [$this->store === 'queen' ? 'QUEEN_URL' : 'REDIS_URL' => $this->url()];
    }

    /** @return list<string> */
    public function requests(): array
    {
        return array_map(base64_decode(...), file("{$this->folder}/requests"));
    }

    public function caFile(): string
    {
        return "{$this->folder}/ca.pem";
    }

    private function certify(): string
    {
        $request = 'openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes';
        $script = <<<SH
            {$request} -subj /CN=authority -keyout ca.key -out ca.pem
            {$request} -subj /CN=store -keyout store.key -out store.pem -CA ca.pem -CAkey ca.key \\
                -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE
            cat store.key >>store.pem
            SH;
        Process::run(['sh', '-ec', $script], $this->folder)->succeeded();

        return "{$this->folder}/store.pem";
    }
}
