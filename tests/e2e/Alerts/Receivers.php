<?php

declare(strict_types=1);

namespace Tests\Alerts;

use RuntimeException;
use Tests\Support\Process;
use Tests\Support\Testbed;

/** A real SMTP server and a real webhook, until the test ends. */
class Receivers
{
    public const HOOK_PATH = 'T000/B000/s3cr3tpath';

    public readonly array $env;

    protected string $folder;

    private Process $servers;

    public function __construct()
    {
        $this->folder = Testbed::folder();
        $this->servers = new Process(['/usr/bin/python3', __DIR__ . '/receivers.py', $this->folder]);
        while (!str_ends_with($this->servers->output(), "\n")) {
            $this->servers->isRunning() ? usleep(10_000) : throw new RuntimeException($this->servers->text());
        }
        [$smtp, $http] = json_decode($this->servers->output());
        $this->env = [
            'MAIL_MAILER' => 'smtp',
            'MAIL_HOST' => '127.0.0.1',
            'MAIL_PORT' => $smtp,
            ...self::addresses($http),
        ];
    }

    /** Of a further webhook, whose messages are received under that name. */
    public function url(string $route): string
    {
        return str_replace('/services/', "/{$route}/", $this->env['QUEEN_NOTIFY_SLACK_WEBHOOK']);
    }

    /** All that came by `mail`, `slack` or a further webhook. `slack-requests` has the headers of every try. */
    public function received(string $route): array
    {
        $lines = is_file("{$this->folder}/{$route}") ? file("{$this->folder}/{$route}") : [];

        return array_map(static fn($line) => json_decode($line, true), $lines);
    }

    /** Subjects or first lines, without the application's name. */
    public function titles(string $route): array
    {
        return array_map(
            static fn($message) => explode('] ', $message['subject'] ?? strtok($message['text'], "\n"), 2)[1],
            $this->received($route),
        );
    }

    /** @param 'refuse'|'hang'|'limit' $how */
    public function refuse(string $route, string $how = 'refuse'): void
    {
        touch("{$this->folder}/{$how}-{$route}");
    }

    public function accept(string $route): void
    {
        array_map(unlink(...), glob("{$this->folder}/*-{$route}"));
    }

    public function stop(): void
    {
        $this->servers->kill();
    }

    protected static function addresses(int $port): array
    {
        return [
            'QUEEN_NOTIFY_MAIL' => 'ops@example.com, dev@example.com',
            'QUEEN_NOTIFY_SLACK_WEBHOOK' => "http://127.0.0.1:{$port}/services/" . self::HOOK_PATH,
        ];
    }
}
