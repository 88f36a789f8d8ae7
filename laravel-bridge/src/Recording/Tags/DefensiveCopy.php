<?php

declare(strict_types=1);

namespace QueenMonitor\Recording\Tags;

use Carbon\Carbon;
use Illuminate\Database\Eloquent\Model;
use Illuminate\Support\Collection;
use ReflectionClass;
use ReflectionProperty;
use ReflectionReference;

/** A copy for the application's code to run on, so that what that code changes is not what gets queued. */
final class DefensiveCopy
{
    /** @var array<string, ReflectionClass<object>|false> False for a class that cannot be cloned without running its code. */
    private static array $classes = [];

    /**
     * Also copies the models, collections and dates in an object's own properties, which are easy to change by accident.
     *
     * @template T
     * @param T $value
     * @return T The value itself where copying it would run the application's code.
     */
    public static function of(mixed $value): mixed
    {
        if (!\is_object($value) || !self::clonesQuietly($value)) {
            return $value;
        }

        $copy = clone $value;
        if (!$value instanceof Model) {
            self::copyParts($copy);
        }

        return $copy;
    }

    private static function copyParts(object $copy): void
    {
        $parts = [];
        foreach (get_mangled_object_vars($copy) as $name => $part) {
            if (\is_object($part) && self::isWorthCopying($part)) {
                // Two properties that hold one object still do in the copy.
                self::replaceable($copy, (string) $name)
                    ?->setValue($copy, $parts[spl_object_id($part)] ??= clone $part);
            }
        }
    }

    private static function isWorthCopying(object $part): bool
    {
        return $part instanceof Model || $part instanceof Collection
            ? self::clonesQuietly($part)
            : $part instanceof Carbon;
    }

    /** The name of a private property is "\0Class\0name", and that of a protected one "\0*\0name". */
    private static function replaceable(object $copy, string $mangledName): ?ReflectionProperty
    {
        $parts = explode("\0", $mangledName);
        $name = $parts[\count($parts) - 1];
        $owner = \count($parts) > 2 && $parts[1] !== '*' ? implode("\0", \array_slice($parts, 1, -1)) : $copy;
        $property = new ReflectionProperty($owner, $name);
        // @mago-expect analysis:unavailable-method
        $hasHooks = \PHP_VERSION_ID >= 80_400 && $property->hasHooks();
        // A clone shares a reference with the original, so writing to it would change the job.
        $isShared = ReflectionReference::fromArrayElement(get_mangled_object_vars($copy), $mangledName) !== null;

        return $property->isReadOnly() || $hasHooks || $isShared ? null : $property;
    }

    private static function clonesQuietly(object $value): bool
    {
        self::$classes[$value::class] ??= self::quietClassOf($value);
        $class = self::$classes[$value::class];

        // @mago-expect analysis:unavailable-method
        return $class !== false && (\PHP_VERSION_ID < 80_400 || !$class->isUninitializedLazyObject($value));
    }

    /** @return ReflectionClass<object>|false */
    private static function quietClassOf(object $value): ReflectionClass|false
    {
        $class = new ReflectionClass($value);

        return $class->hasMethod('__clone') || $class->hasMethod('__destruct') || !$class->isCloneable()
            ? false
            : $class;
    }
}
