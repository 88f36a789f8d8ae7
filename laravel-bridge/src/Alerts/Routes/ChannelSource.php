<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts\Routes;

use ReflectionClass;

/** What a notification channel's code asks of a notification. Laravel has no contract that says so. */
final class ChannelSource
{
    /** @return list<string> The methods that the channel tests for by name, and the notification does not declare. */
    public static function missingMethods(object $channel, AlertNotification $notification): array
    {
        $tested = [];
        preg_match_all('/method_exists\s*\(\s*\$\w+\s*,\s*[\'"](to\w+)[\'"]/i', self::of($channel), $tested);
        $methods = array_values(array_unique($tested[1]));
        $declared = array_filter($methods, static fn(string $name): bool => method_exists($notification, $name));

        return $declared === [] ? $methods : [];
    }

    /** A subclass may give a fixed text, and then nothing shows that a channel has asked for it. */
    public static function mayIgnoreTheAlert(AlertNotification $notification): bool
    {
        return (
            $notification::class !== AlertNotification::class
            && preg_match('/\$this\b|parent::/', self::of($notification)) === 0
            && preg_match('/function\s+to/i', self::of($notification)) === 1
        );
    }

    /** With its parents and traits, up to ours. */
    private static function of(object $object): string
    {
        $classes = [$object::class, ...(class_parents($object) ?: []), ...class_uses_recursive($object)];
        $own = array_diff($classes, [AlertNotification::class, ...(class_parents(AlertNotification::class) ?: [])]);
        $source = '';
        foreach (array_diff($own, class_uses_recursive(AlertNotification::class)) as $class) {
            $reflection = new ReflectionClass($class);
            [$file, $first] = [$reflection->getFileName(), (int) $reflection->getStartLine() - 1];
            $lines = $file !== false && is_readable($file) ? (file($file) ?: []) : [];
            $source .= implode('', array_slice($lines, $first, (int) $reflection->getEndLine() - $first));
        }

        return $source;
    }
}
