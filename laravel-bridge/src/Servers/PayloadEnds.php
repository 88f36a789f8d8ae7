<?php

declare(strict_types=1);

namespace QueenMonitor\Servers;

use Illuminate\Database\Connection;
use Illuminate\Database\Query\Builder;

/** The part of a payload that says what its job is: all of a short one, and both ends of a long one. */
final class PayloadEnds
{
    public const CHARACTERS = 2048;

    /**
     * Adds `head`, `tail` and `characters`, so that no long payload leaves the database.
     *
     * @mago-expect analysis:possibly-invalid-argument The SQL is made of constants alone.
     */
    public static function select(Builder $query): Builder
    {
        [$n, $whole] = [self::CHARACTERS, 2 * self::CHARACTERS];
        [$length, $left, $right] = match (self::driver($query)) {
            'sqlite' => ['length(payload)', "substr(payload, 1, {$n})", "substr(payload, -{$n})"],
            'sqlsrv' => ['len(payload)', "left(payload, {$n})", "right(payload, {$n})"],
            // The column may be JSON.
            'pgsql' => ['length(payload::text)', "left(payload::text, {$n})", "right(payload::text, {$n})"],
            default => ['char_length(payload)', "left(payload, {$n})", "right(payload, {$n})"],
        };
        $all = self::driver($query) === 'pgsql' ? 'payload::text' : 'payload';

        return $query->selectRaw(
            "case when {$length} > {$whole} then {$left} else {$all} end as head, "
            . "case when {$length} > {$whole} then {$right} end as tail, {$length} as characters",
        );
    }

    /** @return array{head: string, tail: ?string} */
    public static function of(string $payload): array
    {
        return (
            strlen($payload) > (2 * self::CHARACTERS)
                ? ['head' => substr($payload, 0, self::CHARACTERS), 'tail' => substr($payload, -self::CHARACTERS)]
                : ['head' => $payload, 'tail' => null]
        );
    }

    public static function driver(Builder $query): string
    {
        /** @var Connection $database */
        $database = $query->getConnection();

        return $database->getDriverName();
    }
}
