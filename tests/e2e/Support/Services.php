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

    public static function storeEnv(string $store): array
    {
        $namespace = 'test-' . bin2hex(random_bytes(6));

        return match ($store) {
            'sqlite' => [],
            'redis' => ['QUEEN_MONITOR_STORE' => 'redis', ...self::redisEnv()],
            'queen' => [
                'QUEEN_URL' => self::queenUrl(),
                'QUEEN_JOB_METRICS_NAMESPACE' => $namespace,
                'QUEEN_TAGS_NAMESPACE' => $namespace,
            ],
        };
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
