<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\FailedJobs\Providers;

use Illuminate\Queue\Failed\FailedJobProviderInterface;
use Illuminate\Queue\Failed\NullFailedJobProvider;
use ReflectionClass;
use ReflectionObject;
use ReflectionProperty;
use Throwable;

/** Providers that hold another, as those of Queen's client and Laravel Cloud do. */
final class Wrappers
{
    /** The provider whose list this one gives unchanged, which may be itself. */
    public static function innermost(FailedJobProviderInterface $provider): FailedJobProviderInterface
    {
        for ($seen = []; !in_array($provider, $seen, true); $provider = self::inner($provider) ?? $provider) {
            $seen[] = $provider;
        }

        return $provider;
    }

    private static function inner(FailedJobProviderInterface $outer): ?FailedJobProviderInterface
    {
        $properties = [];
        for (
            $class = new ReflectionObject($outer);
            $class instanceof ReflectionClass;
            $class = $class->getParentClass()
        ) {
            array_push($properties, ...array_filter(
                $class->getProperties(),
                static fn(ReflectionProperty $own): bool => (
                    $own->class === $class->name
                    && !$own->isStatic()
                    && $own->isInitialized($outer)
                ),
            ));
        }
        $held = array_values(array_filter(
            $properties,
            static fn(ReflectionProperty $own): bool => $own->getValue($outer) instanceof FailedJobProviderInterface,
        ));
        if (count($held) !== 1 || !self::passesOn($outer, $properties, $held[0])) {
            return null;
        }

        /** @var FailedJobProviderInterface */
        return $held[0]->getValue($outer);
    }

    /**
     * One that filters or rewrites the list must be read through, or we would show and take jobs that it hides. So a
     * twin of it is asked for a list of one made-up job.
     *
     * @param list<ReflectionProperty> $properties
     */
    private static function passesOn(
        FailedJobProviderInterface $outer,
        array $properties,
        ReflectionProperty $held,
    ): bool {
        $sample = new class extends NullFailedJobProvider {
            /** @return list<object> */
            public function all(): array
            {
                $fields = ['id' => '1', 'connection' => '?', 'queue' => '?', 'payload' => '{}', 'exception' => '?'];

                return [(object) [...$fields, 'failed_at' => '2000-01-01 00:00:00']];
            }
        };
        try {
            /** @var FailedJobProviderInterface $twin */
            $twin = (new ReflectionObject($outer))->newInstanceWithoutConstructor();
            foreach ($properties as $own) {
                $own->setValue($twin, $own === $held ? $sample : $own->getValue($outer));
            }

            return json_encode($twin->all()) === json_encode($sample->all());
        } catch (Throwable) {
            return false;
        }
    }
}
