<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Waiting;

use Illuminate\Support\Str;
use QueenMonitor\Native\Times;
use QueenMonitor\Native\Unavailable;

enum State: string
{
    case Pending = 'pending';
    case Delayed = 'delayed';
    case Held = 'held';
    /** A worker has taken it, and may have died since. */
    case Reserved = 'reserved';

    public const WAITING = [self::Pending, self::Delayed, self::Held];

    /** @param list<self> $states */
    public static function inWords(array $states): string
    {
        return implode(' or ', array_map(static fn(self $own): string => $own->value, $states));
    }

    /**
     * One, or several with commas. None is an empty list.
     *
     * @return list<self>
     * @throws Unavailable
     */
    public static function typed(?string $typed): array
    {
        $names = preg_split('/[\s,|]+/', strtolower(Str::trim($typed ?? '')), flags: PREG_SPLIT_NO_EMPTY) ?: [];

        return array_diff($names, array_column(self::WAITING, 'value')) === []
            ? array_values(array_filter(self::WAITING, static fn(self $own): bool => in_array(
                $own->value,
                $names,
                true,
            )))
            : throw Times::refusal('The state', (string) $typed, 'pending, delayed or held');
    }
}
