<?php

declare(strict_types=1);

namespace QueenMonitor\Servers;

use BackedEnum;
use Illuminate\Support\Arr;

/** Names of queues and connections, as configuration files spell them. */
final class Names
{
    /**
     * Reads `high,default`, a list or an enum.
     *
     * @return list<string>
     */
    public static function listed(mixed $value, ?string $otherwise = null): array
    {
        $texts = array_map(static fn(mixed $item): string => match (true) {
            $item instanceof BackedEnum => (string) $item->value,
            is_string($item), is_int($item) => (string) $item,
            default => '',
        }, Arr::wrap($value));
        $names = array_map(trim(...), explode(',', implode(',', $texts)));
        $names = array_values(array_unique(array_filter($names, static fn(string $name): bool => $name !== '')));

        return $names === [] && $otherwise !== null ? [$otherwise] : $names;
    }
}
