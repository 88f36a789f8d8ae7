<?php

declare(strict_types=1);

namespace QueenMonitor\Servers;

use Closure;
use Illuminate\Contracts\Config\Repository;
use Illuminate\Contracts\Container\Container;
use Illuminate\Database\Connection;
use Illuminate\Database\Connectors\ConnectionFactory;
use Illuminate\Database\DatabaseManager;
use Illuminate\Support\Arr;
use Illuminate\Support\ConfigurationUrlParser;
use Illuminate\Support\Str;
use PDO;
use RuntimeException;
use Throwable;

/**
 * The application's PostgreSQL and MySQL connections, opened a second time with the timeouts that PDO offers. Other
 * databases are used through the application's own connection.
 */
final class BoundedDatabase
{
    /** @var array<string, Connection> */
    private array $open = [];

    public function __construct(
        private readonly Container $container,
        private readonly Repository $config,
        private readonly Deadline $deadline,
    ) {}

    /**
     * @template T
     * @param ?string $name Null for the default connection.
     * @param Closure(Connection): T $call
     * @return T
     * @throws Unanswered
     */
    public function use(?string $name, Closure $call): mixed
    {
        $name = $name === null || $name === '' ? (string) $this->config->get('database.default') : $name;

        return $this->deadline->wait("database {$name}", function () use ($name, $call): mixed {
            try {
                return $this->run($this->open[$name] ??= $this->connect($name), $call);
            } catch (Throwable $fault) {
                unset($this->open[$name]);

                throw $fault instanceof Unanswered ? $fault : $this->explain($name, $fault);
            }
        });
    }

    /**
     * @template T
     * @param Closure(Connection): T $call
     * @return T
     */
    private function run(Connection $database, Closure $call): mixed
    {
        return $database->getDriverName() === 'pgsql'
            ? PostgresTransaction::run($database, $this->deadline->queryTimeout(), $call)
            : $call($database);
    }

    private function connect(string $name): Connection
    {
        $usual = $this->container->make(DatabaseManager::class)->connection($name);
        $timeout = $this->deadline->timeout();

        return match ($usual->getDriverName()) {
            'pgsql' => $this->open($name, $timeout),
            'mysql', 'mariadb' => $this->openMysql($name, $timeout),
            default => $usual,
        };
    }

    /**
     * MySQL's client has one read timeout, fixed as it connects, for the greeting and for queries alike. So a first
     * connection shows quickly whether the server is there. It gets half the time, because Laravel tries twice.
     *
     * @mago-expect lint:no-ini-set(3) PDO has no attribute for it.
     */
    private function openMysql(string $name, float $timeout): Connection
    {
        $usual = ini_set('mysqlnd.net_read_timeout', (string) ceil($timeout / 2));
        try {
            $this->open($name, $timeout / 2)->disconnect();
            ini_set('mysqlnd.net_read_timeout', (string) ceil($this->deadline->queryTimeout()));

            return $this->open($name, $timeout);
        } finally {
            if ($usual !== false) {
                ini_set('mysqlnd.net_read_timeout', $usual);
            }
        }
    }

    private function open(string $name, float $timeout): Connection
    {
        $config = $this->settings($name);
        $limits = [PDO::ATTR_TIMEOUT => (int) ceil($timeout), PDO::ATTR_PERSISTENT => false];
        $config['options'] = $limits + (array) ($config['options'] ?? []);
        /** @var ConnectionFactory $factory */
        $factory = $this->container->make('db.factory');
        $database = $factory->make($config, $name);
        if ($database->getDriverName() === 'pgsql') {
            $bare = $factory->make(self::withoutSession($config), $name);
            $database->setPdo($bare->getRawPdo())->setReadPdo($bare->getRawReadPdo());
        }
        // Laravel would connect and ask again, and so wait twice.
        $database->setReconnector(
            static fn(): never => throw new RuntimeException('timed out, or closed the connection'),
        );
        $database->getReadPdo();

        return $database;
    }

    /**
     * The config of a connection that sets nothing as it connects, and names no prepared statement.
     *
     * @param array<array-key, mixed> $config
     * @return array<array-key, mixed>
     */
    private static function withoutSession(array $config): array
    {
        $unnamed = defined('Pdo\Pgsql::ATTR_DISABLE_PREPARES')
            ? 'Pdo\Pgsql::ATTR_DISABLE_PREPARES'
            : 'PDO::PGSQL_ATTR_DISABLE_PREPARES';
        if (defined($unnamed)) {
            $config['options'] = [(int) constant($unnamed) => true] + (array) $config['options'];
        }
        $options = Arr::crossJoin(['', 'read.', 'write.'], PostgresTransaction::SESSION_OPTIONS);

        return Arr::except($config, array_map(implode(...), $options));
    }

    /** @return array<string, mixed> */
    private function settings(string $name): array
    {
        /** @var array<string, mixed> $config */
        $config = (array) $this->config->get('database.connections.' . Str::before($name, '::'));

        return (new ConfigurationUrlParser())->parseConfiguration($config);
    }

    private function explain(string $name, Throwable $fault): Unanswered
    {
        $cause = Unanswered::quote($fault);
        $says = static fn(string ...$words): bool => Str::contains($cause, $words, ignoreCase: true);
        $place = "the connection [{$name}] in config/database.php";

        return new Unanswered("The database [{$name}] cannot be read ({$cause}).", match (true) {
            $says('no such table', '42P01', '42S02') => 'Make that table: php artisan migrate',
            $says('password', 'Access denied')
                => "Correct the user name and password (DB_USERNAME, DB_PASSWORD) of {$place}.",
            $says('certificate') => "Check the host name and CA file of {$place}.",
            $says('not configured') => "Add {$place}, or name another.",
            $says('could not find driver') => "Install PHP's PDO extension for that database.",
            $says('statement timeout', 'is locked') => 'Look for a lock on that table, or for a missing index.',
            $says('timeout', 'timed out', 'gone away')
                => 'Check that it is running, and is neither stopped, overloaded nor behind a firewall.',
            default => "Check that it is running, and {$place}.",
        });
    }
}
