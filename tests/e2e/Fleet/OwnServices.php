<?php

declare(strict_types=1);

namespace Tests\Fleet;

use Tests\Support\Process;
use Tests\Support\Testbed;

/** Servers that one test may kill, exhaust or lock. */
final class OwnServices
{
    public readonly string $folder;

    public function __construct(
        private readonly ?string $jwtSecret = null,
    ) {
        $this->folder = '/tmp/queen-monitor-services-' . bin2hex(random_bytes(6));
    }

    /** Runs bin/services, and gives the variables that it prints. */
    public function run(string ...$arguments): array
    {
        $env = ['QUEEN_MONITOR_SERVICES' => $this->folder, 'QUEEN_MONITOR_SERVICES_JWT_SECRET' => $this->jwtSecret];
        $process = Process::run([Testbed::root() . '/bin/services', ...$arguments], env: $env);

        return parse_ini_string($process->succeeded()->output(), scanner_mode: INI_SCANNER_RAW);
    }

    public function token(string $role): string
    {
        $encode = static fn(string $bytes): string => rtrim(strtr(base64_encode($bytes), '+/', '-_'), '=');
        $signed =
            $encode('{"alg":"HS256","typ":"JWT"}') . '.' . $encode(json_encode(['sub' => 'test', 'role' => $role]));

        return "{$signed}." . $encode(hash_hmac('sha256', $signed, $this->jwtSecret, binary: true));
    }
}
