<?php

declare(strict_types=1);

namespace Tests\Support;

use PDO;
use RuntimeException;

/** The real servers of bin/services. Each call gives settings that no other test shares. */
final class Services
{
    public static function queenUrl(): string
    {
        return self::variable('QUEEN_URL');
    }

    public static function redisPort(): int
    {
        return (int) self::variable('REDIS_PORT');
    }

    /** A data provider. */
    public static function stores(): array
    {
        return ['sqlite' => ['sqlite'], 'redis' => ['redis'], 'queen' => ['queen']];
    }

    /** A data provider: those above, which the first release has too, and the databases. */
    public static function everyStore(): array
    {
        return [...self::stores(), ...self::databases()];
    }

    /** A data provider. */
    public static function databases(): array
    {
        return ['postgres' => ['postgres'], 'mariadb' => ['mariadb']];
    }

    public static function storeEnv(string $store): array
    {
        $namespace = 'test-' . bin2hex(random_bytes(6));

        return match ($store) {
            'sqlite' => [],
            'redis' => ['QUEEN_MONITOR_STORE' => 'redis', ...self::redisEnv()],
            'postgres', 'mariadb' => ['QUEEN_MONITOR_STORE' => 'database', ...self::historyEnv($store)],
            'queen' => [
                'QUEEN_URL' => self::queenUrl(),
                'QUEEN_JOB_METRICS_NAMESPACE' => $namespace,
                'QUEEN_TAGS_NAMESPACE' => $namespace,
            ],
        };
    }

    /** A new, empty database as the connection `shared`, which the skeleton has. */
    public static function historyEnv(string $server, ?string $port = null): array
    {
        $name = 'test_' . bin2hex(random_bytes(6));
        $url = $server === 'postgres'
            ? 'pgsql://postgres@127.0.0.1:' . ($port ?? self::variable('POSTGRES_PORT'))
            : 'mariadb://root@127.0.0.1:' . ($port ?? self::variable('MARIADB_PORT'));
        self::sql($url . ($server === 'postgres' ? '/postgres' : '/test'), "create database {$name}");

        return ['QUEEN_MONITOR_DATABASE_CONNECTION' => 'shared', 'SHARED_DB_URL' => "{$url}/{$name}"];
    }

    /** The lines that the server's own client prints. */
    public static function sql(string $url, string $statement): array
    {
        ['scheme' => $driver, 'port' => $port, 'path' => $path] = parse_url($url);
        $client = $driver === 'pgsql'
            ? ['psql', '-XAt', '-h', '127.0.0.1', '-p', $port, '-U', 'postgres', '-c', $statement]
            : ['mariadb', '--no-defaults', '-N', '-h', '127.0.0.1', '-P', $port, '-u', 'root', '-e', $statement];

        return explode("\n", trim(Process::run([...$client, ltrim($path, '/')])->succeeded()->output()));
    }

    public static function redisQueueEnv(): array
    {
        return ['QUEUE_CONNECTION' => 'redis', ...self::redisEnv()];
    }

    /** A new, empty database. */
    public static function postgresEnv(): array
    {
        [$port, $name] = [self::variable('POSTGRES_PORT'), 'test_' . bin2hex(random_bytes(6))];
        (new PDO("pgsql:host=127.0.0.1;port={$port}", 'postgres'))->exec("create database {$name}");

        return ['DB_HOST' => '127.0.0.1', 'DB_PORT' => $port, 'DB_USERNAME' => 'postgres', 'DB_DATABASE' => $name];
    }

    private static function redisEnv(): array
    {
        return ['REDIS_PORT' => self::redisPort(), 'REDIS_PREFIX' => 'test-' . bin2hex(random_bytes(6)) . ':'];
    }

    private static function variable(string $name): string
    {
        return getenv($name) ?: throw new RuntimeException("{$name} is not set. Run the tests with bin/phpunit.");
    }
}
