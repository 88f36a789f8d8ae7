<?php

declare(strict_types=1);

namespace QueenMonitor\Console;

use QueenMonitor\Native\Unavailable;
use QueenMonitor\Text\ClassName;

/** A class as people type it: in any case, without its namespace, or after a shell has eaten its backslashes. */
final class TypedClass
{
    /**
     * The one of `$classes` that is meant, or else the typed name.
     *
     * @param list<string> $classes
     * @throws Unavailable
     */
    public static function among(string $typed, array $classes): string
    {
        $typed = ClassName::typed(trim($typed, " \t\r\n'\"\\"));
        $bare = static fn(string $name): string => mb_strtolower(str_replace(['\\', '/'], '', $name));
        $ending = '\\' . mb_strtolower($typed);
        $readings = [
            static fn(string $class): bool => $class === $typed,
            static fn(string $class): bool => $bare($class) === $bare($typed),
            static fn(string $class): bool => str_ends_with(mb_strtolower($class), $ending),
        ];
        foreach ($readings as $isMeant) {
            $meant = array_values(array_unique(array_filter($classes, $isMeant)));
            if (count($meant) > 1) {
                throw new Unavailable('invalid', "{$typed} could be " . implode(' or ', $meant) . '. Name it in full.');
            }
            if ($meant !== []) {
                return $meant[0];
            }
        }

        return $typed;
    }
}
