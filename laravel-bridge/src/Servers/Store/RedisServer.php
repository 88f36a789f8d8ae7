<?php

declare(strict_types=1);

namespace QueenMonitor\Servers\Store;

use Illuminate\Support\Arr;
use Illuminate\Support\Str;
use QueenMonitor\Settings\Paths;
use QueenMonitor\Settings\Settings;

/** The address, login and TLS options of one Redis server or Sentinel, wherever phpredis or Predis takes them. */
final readonly class RedisServer
{
    /** @param array<array-key, mixed> $options */
    public function __construct(
        private array $options,
    ) {}

    /** The first of these options that is set. */
    public function text(string ...$keys): ?string
    {
        return Arr::first(
            array_map(fn(string $key): string => Settings::typed(Arr::get($this->options, $key)), $keys),
            static fn(string $value): bool => $value !== '',
        );
    }

    /** @return array{string, int} */
    public function hostAndPort(): array
    {
        return [
            trim(Str::after($this->text('host') ?? '127.0.0.1', '://'), '[]'),
            min(65_535, max(0, (int) ($this->text('port') ?? 6379))),
        ];
    }

    /** @return array<string, mixed> */
    public function forExtension(Paths $paths, ?string $usualCaFile): array
    {
        [$host, $port] = $this->hostAndPort();
        $address = (string) $this->text('host');
        $scheme = strtolower(
            str_contains($address, '://') ? Str::before($address, '://') : $this->text('driver', 'scheme') ?? '',
        );
        $certificate = $this->tlsOption('local_cert');
        $isOff = fn(string $key): bool => in_array($this->tlsOption($key), ['false', '0'], true);

        return [
            'host' => $host,
            'port' => $port,
            'socket' => match (true) {
                str_starts_with($host, '/') => $host,
                $scheme === 'unix' => $this->text('path'),
                default => null,
            },
            ...$this->login(),
            'database' => (int) $this->text('database'),
            'tls' => in_array($scheme, ['tls', 'ssl', 'rediss'], true) || $this->text('scheme') === 'tls'
                ? ['ca_file' => $paths->resolve($this->tlsOption('cafile') ?? $usualCaFile)]
                : null,
            'skip_verification' => $isOff('verify_peer'),
            'skip_name_verification' => $isOff('verify_peer_name'),
            'client_certificate' => $certificate === null
                ? null
                : [$paths->resolve($certificate), $paths->resolve($this->tlsOption('local_pk') ?? $certificate)],
        ];
    }

    private function tlsOption(string $key): ?string
    {
        return $this->text("context.stream.{$key}", "context.ssl.{$key}", "context.{$key}", "ssl.{$key}");
    }

    /**
     * The user and password, untrimmed, exactly as the application sends them. phpredis also takes them as a list.
     *
     * @return array{username: ?string, password: ?string}
     */
    private function login(): array
    {
        $given = array_values(Arr::wrap($this->options['password'] ?? Arr::get($this->options, 'context.auth')));
        [$username, $password] = array_map(
            static fn(mixed $part): ?string => is_scalar($part) && (string) $part !== '' ? (string) $part : null,
            count($given) > 1 ? $given : [$this->options['username'] ?? null, $given[0] ?? null],
        );

        return ['username' => $username, 'password' => $password];
    }
}
