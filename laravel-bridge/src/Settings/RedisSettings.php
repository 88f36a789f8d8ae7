<?php

declare(strict_types=1);

namespace QueenMonitor\Settings;

use Illuminate\Contracts\Config\Repository;
use Illuminate\Support\Arr;
use Illuminate\Support\ConfigurationUrlParser;
use Illuminate\Support\Str;
use InvalidArgumentException;

/** One of the application's own Redis connections, in the extension's terms. It follows phpredis and Predis alike. */
final class RedisSettings
{
    public function __construct(
        private readonly Repository $config,
        private readonly Settings $settings,
        private readonly Paths $paths,
    ) {}

    /**
     * @return array<string, mixed>
     * @throws InvalidSetting
     */
    public function of(string $name): array
    {
        $connection = $this->connection($name);
        $text = static fn(string ...$keys): ?string => Arr::first(
            array_map(static fn(string $key): string => Settings::typed(Arr::get($connection, $key)), $keys),
            static fn(string $value): bool => $value !== '',
        );
        $tlsOption = static fn(string $key): ?string => $text(
            "context.stream.{$key}",
            "context.ssl.{$key}",
            "context.{$key}",
            "ssl.{$key}",
        );

        $address = $text('host') ?? '127.0.0.1';
        $host = Str::after($address, '://');
        $scheme = strtolower(
            str_contains($address, '://') ? Str::before($address, '://') : $text('driver', 'scheme') ?? '',
        );
        $certificate = $tlsOption('local_cert');

        return [
            'host' => trim($host, '[]'),
            'port' => min(65_535, max(0, (int) ($text('port') ?? 6379))),
            'socket' => match (true) {
                str_starts_with($host, '/') => $host,
                $scheme === 'unix' => $text('path'),
                default => null,
            },
            ...self::login($connection),
            'database' => (int) $text('database'),
            'prefix' => $this->prefix($text('prefix') ?? ''),
            'tls' => in_array($scheme, ['tls', 'ssl', 'rediss'], true) || $text('scheme') === 'tls'
                ? ['ca_file' => $this->paths->resolve($tlsOption('cafile') ?? $this->settings->string('ca_file'))]
                : null,
            'skip_verification' => in_array($tlsOption('verify_peer'), ['false', '0'], true),
            'client_certificate' => $certificate === null
                ? null
                : [$this->paths->resolve($certificate), $this->paths->resolve($tlsOption('local_pk') ?? $certificate)],
        ];
    }

    /**
     * @return array<array-key, mixed>
     * @throws InvalidSetting
     */
    private function connection(string $name): array
    {
        $redis = (array) $this->config->get('database.redis');
        $connection = (array) ($redis[$name] ?? []);
        $refuse = static fn(string $why): InvalidSetting => new InvalidSetting(
            "The Redis connection \"{$name}\" {$why}. Set QUEEN_MONITOR_REDIS_CONNECTION to a connection to a single server.",
        );
        if ($connection === []) {
            throw $refuse(
                Arr::has($redis, "clusters.{$name}")
                    ? 'is a Redis Cluster, which cannot hold the store'
                    : 'is not in config/database.php',
            );
        }
        if (array_key_exists(0, $connection)) {
            throw $refuse('uses Sentinel or replication, which the store does not support');
        }
        try {
            /** @var array<string, mixed> $connection */
            $own = (new ConfigurationUrlParser())->parseConfiguration($connection);
        } catch (InvalidArgumentException) {
            throw $refuse('has a malformed URL');
        }

        // What the connection leaves unset comes from its options, then from those of all connections.
        $shared = (array) ($redis['options'] ?? []);
        $parameters = (array) ($shared['parameters'] ?? []);
        $layers = [$shared, (array) ($parameters[$name] ?? $parameters), (array) ($own['options'] ?? []), $own];

        return array_replace(...array_map(Arr::whereNotNull(...), $layers));
    }

    /**
     * The user and password, untrimmed, exactly as the application sends them. phpredis also takes them as a list.
     *
     * @param array<array-key, mixed> $connection
     * @return array{username: ?string, password: ?string}
     */
    private static function login(array $connection): array
    {
        $given = array_values(Arr::wrap($connection['password'] ?? Arr::get($connection, 'context.auth')));
        [$username, $password] = array_map(
            static fn(mixed $part): ?string => is_scalar($part) && (string) $part !== '' ? (string) $part : null,
            count($given) > 1 ? $given : [$connection['username'] ?? null, $given[0] ?? null],
        );

        return ['username' => $username, 'password' => $password];
    }

    /** The application's name keeps apart two that share a server and a prefix. */
    private function prefix(string $prefix): string
    {
        $application = rawurlencode(Settings::typed($this->config->get('app.name')));

        return "{$prefix}queen-monitor:{$application}:{$this->settings->string('queen.namespace')}:";
    }
}
