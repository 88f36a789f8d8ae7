<?php

declare(strict_types=1);

namespace QueenMonitor\Servers;

use Closure;
use Illuminate\Database\Connection;
use PDO;
use Throwable;

/**
 * Runs our queries in a transaction whose settings end with it. Behind a pooler, a session's settings would pass to
 * the next client of that server connection, and might not reach our own next query.
 */
final class PostgresTransaction
{
    /** The options that Laravel would set for the session as it connects. */
    public const SESSION_OPTIONS = ['search_path', 'schema', 'timezone', 'isolation_level', 'synchronous_commit'];

    /**
     * @template T
     * @param Closure(Connection): T $call
     * @return T
     */
    public static function run(Connection $database, float $timeout, Closure $call): mixed
    {
        [$read, $write] = [$database->getReadPdo(), $database->getRawPdo()];
        if ($read->inTransaction()) {
            return $call($database);
        }
        /** @var list<PDO> $begun */
        $begun = [];
        $begin = static function (PDO $pdo) use ($database, $timeout, &$begun): PDO {
            $begun[] = $pdo;
            $pdo->exec('begin; ' . self::settings($database, $pdo, $timeout));

            return $pdo;
        };
        try {
            $begin($read);
            // A separate server for writes is connected to only if something is written.
            if ($write instanceof Closure) {
                $database->setPdo(static fn(): PDO => $begin(self::resolved($write)));
            } elseif ($write instanceof PDO && $write !== $read) {
                $begin($write);
            }
            $result = $call($database);
            array_map(static fn(PDO $pdo): mixed => $pdo->exec('commit'), $begun);

            return $result;
        } catch (Throwable $fault) {
            // A rollback could wait for a hung server. The fault's trace holds the connection, but not its socket.
            $database->disconnect();
            $begun = [];

            throw $fault;
        } finally {
            if ($database->getRawPdo() instanceof Closure) {
                $database->setPdo($write);
            }
        }
    }

    /** @mago-expect analysis:mixed-return-statement Laravel's connectors give a PDO. */
    private static function resolved(Closure $connect): PDO
    {
        return $connect();
    }

    private static function settings(Connection $database, PDO $pdo, float $timeout): string
    {
        $path = $database->getConfig('search_path') ?? $database->getConfig('schema') ?? [];
        $schemas = is_array($path)
            ? array_map(static fn(mixed $schema): string => trim((string) $schema, '\'"'), $path)
            : preg_split('/[\s,"\']+/', (string) $path, flags: PREG_SPLIT_NO_EMPTY);
        $zone = (string) $database->getConfig('timezone');

        return implode('; ', array_filter([
            'set local statement_timeout = ' . (int) ($timeout * 1000),
            $schemas ? 'set local search_path to "' . implode('", "', $schemas) . '"' : null,
            $zone === '' ? null : "set local time zone {$pdo->quote($zone)}",
        ]));
    }
}
