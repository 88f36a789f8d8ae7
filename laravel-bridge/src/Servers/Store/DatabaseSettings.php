<?php

declare(strict_types=1);

namespace QueenMonitor\Servers\Store;

use Illuminate\Contracts\Config\Repository;
use Illuminate\Support\Arr;
use Illuminate\Support\ConfigurationUrlParser;
use InvalidArgumentException;
use QueenMonitor\Settings\InvalidSetting;
use QueenMonitor\Settings\Paths;
use QueenMonitor\Settings\Settings;

/** One of the application's own database connections, in the extension's terms. */
final class DatabaseSettings
{
    private const MYSQLND_SOCKET = '/tmp/mysql.sock';

    public function __construct(
        private readonly Repository $config,
        private readonly Paths $paths,
    ) {}

    /**
     * @return array<string, mixed>|null Null for SQLite. Two copies of that library in one process undo each other's
     *     locks, so the application's own file is never opened.
     * @throws InvalidSetting
     */
    public function of(string $name): ?array
    {
        $connection = self::asConnected($this->connection($name));
        $text = static fn(string $key): string => is_scalar($connection[$key] ?? null)
            ? (string) $connection[$key]
            : '';
        $own = match ($text('driver')) {
            'sqlite' => null,
            'pgsql' => $this->postgres($connection),
            'mysql', 'mariadb' => $this->mysql($connection),
            default => throw self::refusal(
                $name,
                "has the driver \"{$text('driver')}\", which Queen Monitor cannot write to",
            ),
        };

        if ($own === null) {
            return null;
        }
        $listed = Settings::split($connection['host'] ?? '127.0.0.1');
        $hosts = array_map(static fn(string $host): string => trim($host, '[]'), $listed);

        return [
            'name' => $name,
            'hosts' => $text('unix_socket') === '' ? $hosts : [$text('unix_socket')],
            'database' => $text('database'),
            'username' => $text('username'),
            'password' => $text('password'),
            'prefix' => $text('prefix'),
            ...$own,
            'port' => min(65_535, max(0, (int) $text('port'))) ?: $own['port'],
        ];
    }

    /**
     * The connection's config, with its `write` part laid over it.
     *
     * @return array<array-key, mixed>
     * @throws InvalidSetting
     */
    private function connection(string $name): array
    {
        /** @var array<string, mixed> $connection */
        $connection = (array) (((array) $this->config->get('database.connections'))[$name] ?? []);
        if ($connection === []) {
            throw self::refusal($name, 'is not in config/database.php');
        }
        try {
            $connection = (new ConfigurationUrlParser())->parseConfiguration($connection);
        } catch (InvalidArgumentException) {
            throw self::refusal($name, 'has a malformed URL');
        }
        $write = (array) ($connection['write'] ?? []);

        return array_replace($connection, (array) ($write[0] ?? $write));
    }

    /**
     * Where PDO really goes: to PostgreSQL through its pooler, and for MySQL on `localhost` to the socket.
     *
     * @param array<array-key, mixed> $connection
     * @return array<array-key, mixed>
     */
    private static function asConnected(array $connection): array
    {
        if (($connection['driver'] ?? null) === 'pgsql') {
            return array_replace($connection, Arr::whereNotNull([
                'database' => $connection['connect_via_database'] ?? null,
                'port' => $connection['connect_via_port'] ?? null,
            ]));
        }
        // False without pdo_mysql, where only we use the connection.
        $socket = ini_get('pdo_mysql.default_socket');
        $toSocket = static fn(string $host): string => (
            $host === 'localhost' && $socket !== false ? ($socket ?: self::MYSQLND_SOCKET) : $host
        );

        return ['host' => array_map($toSocket, Settings::split($connection['host'] ?? '127.0.0.1'))] + $connection;
    }

    /**
     * @param array<array-key, mixed> $connection
     * @return array{port: int, ...}
     */
    private function postgres(array $connection): array
    {
        $schemas = array_diff(Settings::split($connection['search_path'] ?? $connection['schema'] ?? null), ['$user']);
        $mode = strtolower(Settings::typed($connection['sslmode'] ?? null));
        $authorities = Settings::typed($connection['sslrootcert'] ?? null);

        return [
            'dialect' => 'postgres',
            'port' => 5432,
            'schema' => Arr::first($schemas),
            'tls' => in_array($mode, ['disable', 'require', 'verify-ca', 'verify-full'], true) ? $mode : 'prefer',
            ...$this->certificates(
                $authorities === 'system' ? null : $authorities,
                $connection['sslcert'] ?? null,
                $connection['sslkey'] ?? null,
            ),
        ];
    }

    /**
     * PDO encrypts once any of these options is set, and then checks the server unless it is told not to.
     *
     * @param array<array-key, mixed> $connection
     * @return array{port: int, ...}
     */
    private function mysql(array $connection): array
    {
        $option = static function (string $name) use ($connection): mixed {
            $constant = Arr::first(
                ["Pdo\\Mysql::ATTR_SSL_{$name}", "PDO::MYSQL_ATTR_SSL_{$name}"],
                static fn(string $own): bool => defined($own),
            );

            return $constant === null
                ? null
                : ((array) ($connection['options'] ?? []))[(int) constant($constant)] ?? null;
        };
        $isChecked = !in_array($option('VERIFY_SERVER_CERT'), [false, 0, '0', ''], true);
        $isAsked = array_filter(
            array_map($option, ['CA', 'CERT', 'KEY', 'CAPATH', 'CIPHER']),
            static fn(mixed $value): bool => !in_array($value, $isChecked ? [null, false, ''] : [null], true),
        ) !== [];
        // Unchecked, PDO never opens the CA file, so people give `true` or any text just to turn TLS on.
        $authorities = $isChecked && $option('CA') !== true ? $option('CA') : null;

        return [
            'dialect' => 'mysql',
            'port' => 3306,
            'tls' => match (true) {
                !$isAsked => 'disable',
                $isChecked => 'verify-full',
                default => 'require',
            },
            ...$this->certificates($authorities, $option('CERT'), $option('KEY')),
        ];
    }

    /** @return array{ca_file: ?string, client_certificate: ?list<?string>} */
    private function certificates(mixed $authorities, mixed $certificate, mixed $key): array
    {
        $path = fn(mixed $file): ?string => $this->paths->resolve(Settings::typed($file) ?: null);

        return [
            'ca_file' => $path($authorities),
            'client_certificate' => $path($certificate) === null
                ? null
                : [$path($certificate), $path($key) ?? $path($certificate)],
        ];
    }

    private static function refusal(string $name, string $why): InvalidSetting
    {
        return new InvalidSetting(
            "The database connection \"{$name}\" {$why}.",
            'Set QUEEN_MONITOR_DATABASE_CONNECTION to a PostgreSQL, MySQL or MariaDB connection.',
        );
    }
}
