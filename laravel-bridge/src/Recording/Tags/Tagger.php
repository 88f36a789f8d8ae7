<?php

declare(strict_types=1);

namespace QueenMonitor\Recording\Tags;

use BackedEnum;
use Illuminate\Broadcasting\BroadcastEvent;
use Illuminate\Database\Eloquent\Model;
use Illuminate\Events\CallQueuedListener;
use Illuminate\Events\InvokeQueuedClosure;
use Illuminate\Mail\SendQueuedMailable;
use Illuminate\Notifications\SendQueuedNotifications;
use Illuminate\Queue\CallQueuedClosure;
use ReflectionClass;
use ReflectionFunction;
use ReflectionMethod;
use Stringable;
use UnitEnum;

/** Works out a job's tags. The extension finds the models and cleans the tags; the application's code runs here. */
final class Tagger
{
    /** How many items are read from `tags()`, which may be an endless generator. */
    private const MAX_ITEMS_READ = 1000;

    /** How many of a notification's notifiables, or of an event's arguments, are searched for tags. */
    private const MAX_CARRIERS = 20;

    public function __construct(
        private readonly Sandbox $sandbox,
    ) {}

    /** Whether its tags are just those of the models that it holds, as most jobs' are. */
    public function isPlain(object $job): bool
    {
        return !(
            $job instanceof CallQueuedListener
            || $job instanceof SendQueuedMailable
            || $job instanceof SendQueuedNotifications
            || $job instanceof BroadcastEvent
            || $job instanceof CallQueuedClosure
            || $this->hasTagsMethod($job)
        );
    }

    /** @return list<string> */
    public function tags(object $job): array
    {
        return match (true) {
            $job instanceof CallQueuedListener => $this->ofListener($job),
            $job instanceof SendQueuedMailable => $this->of($job->mailable),
            $job instanceof SendQueuedNotifications => $this->merge($this->of($job->notification), $job->notifiables),
            $job instanceof BroadcastEvent => $this->of($job->event),
            $job instanceof CallQueuedClosure => $this->ofClosure($job),
            default => $this->of($job),
        };
    }

    /**
     * Horizon looks neither into a closure nor at whom a notification goes to.
     *
     * @return list<string>
     */
    public function tagsThatHorizonMisses(object $job): array
    {
        return match (true) {
            $job instanceof SendQueuedNotifications => array_values(array_diff(
                $this->merge([], $job->notifiables),
                $this->of($job->notification),
            )),
            $job instanceof CallQueuedClosure,
            $job instanceof CallQueuedListener && $job->class === InvokeQueuedClosure::class,
                => $this->tags($job),
            default => [],
        };
    }

    /** @return list<string> */
    private function ofListener(CallQueuedListener $job): array
    {
        $arguments = array_values((array) $job->data);
        if ($job->class === InvokeQueuedClosure::class) {
            return $this->merge([], (array) ($arguments[1] ?? []));
        }

        $own = $this->hasTagsMethod($job->class) ? $this->ofListenerMethod($job->class, $arguments) : null;

        return $this->merge($own ?? [], $arguments);
    }

    /**
     * The listener is made without its constructor, as Laravel makes it to read its queue options.
     *
     * @param class-string $listener
     * @param list<mixed> $arguments
     * @return list<string>|null
     */
    private function ofListenerMethod(string $listener, array $arguments): ?array
    {
        return $this->sandbox->run([$listener], 'tags', fn(): ?array => $this->callTags(
            (new ReflectionClass($listener))->newInstanceWithoutConstructor(),
            array_map(DefensiveCopy::of(...), $arguments),
        ))[0];
    }

    /** @return list<string> */
    private function ofClosure(CallQueuedClosure $job): array
    {
        return $this->ofModels((new ReflectionFunction($job->closure->getClosure()))->getClosureUsedVariables());
    }

    /**
     * @param list<string> $tags
     * @param iterable<mixed> $carriers
     * @return list<string>
     */
    private function merge(array $tags, iterable $carriers): array
    {
        $count = 0;
        foreach ($carriers as $carrier) {
            array_push($tags, ...$this->of($carrier));
            if (++$count === self::MAX_CARRIERS) {
                break;
            }
        }

        return \queen_monitor_clean_tags($tags, []);
    }

    /** @return list<string> */
    private function of(mixed $carrier): array
    {
        $own = null;
        // A model's `tags()` is a relation.
        if (\is_object($carrier) && !$carrier instanceof Model && $this->hasTagsMethod($carrier)) {
            $own = $this->sandbox->run([$carrier], 'tags', fn(): ?array => $this->callTags(
                DefensiveCopy::of($carrier),
                [],
            ))[0];
        }

        return $own ?? $this->ofModels($carrier);
    }

    private function hasTagsMethod(object|string $class): bool
    {
        // Calling a private one from here would reach `__call()` instead.
        return \method_exists($class, 'tags') && (new ReflectionMethod($class, 'tags'))->isPublic();
    }

    /**
     * @param list<mixed> $arguments
     * @return list<string>|null Null if the method gave no list.
     */
    private function callTags(object $carrier, array $arguments): ?array
    {
        // Through reflection, so that arguments are coerced as they would be for the listener's `handle()`.
        $given = (new ReflectionMethod($carrier, 'tags'))->invokeArgs($carrier, $arguments);
        if (!is_iterable($given)) {
            return null;
        }

        $tags = [];
        foreach ($given as $tag) {
            $tags[] = $tag;
            if (\count($tags) === self::MAX_ITEMS_READ) {
                break;
            }
        }

        return \queen_monitor_clean_tags($tags, []);
    }

    /** @return list<string> */
    private function ofModels(mixed $carrier): array
    {
        $found = \queen_monitor_find_tags($carrier);
        $models = [];
        foreach ($found as $at => $tag) {
            if (!\is_string($tag)) {
                $models[$at] = $tag;
            }
        }

        /** @var list<string> */
        return (
            $models === []
                ? $found
                : \queen_monitor_clean_tags(
                    \array_replace($found, $this->sandbox->run($models, 'getKey', self::tagOf(...))),
                    [],
                )
        );
    }

    private static function tagOf(Model $model): ?string
    {
        $key = DefensiveCopy::of($model)->getKey();
        $text = match (true) {
            \is_string($key), \is_int($key), \is_float($key) => (string) $key,
            $key instanceof BackedEnum => (string) $key->value,
            $key instanceof UnitEnum => $key->name,
            $key instanceof Stringable => (string) $key,
            default => '',
        };

        return $text === '' ? null : $model::class . ':' . $text;
    }
}
