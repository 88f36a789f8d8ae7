<?php

declare(strict_types=1);

namespace QueenMonitor\Recording;

use Illuminate\Events\CallQueuedListener;
use Illuminate\Events\InvokeQueuedClosure;
use Illuminate\Queue\CallQueuedClosure;
use Illuminate\Support\Str;
use Laravel\SerializableClosure\SerializableClosure;
use ReflectionFunction;

/** Where a queued closure was written. Only its dispatch knows: a worker compiles it from its source alone. */
final class ClosurePlace
{
    /** `file:line`, from the application's root. */
    public static function of(CallQueuedClosure|CallQueuedListener $job): ?string
    {
        $closure = match (true) {
            $job instanceof CallQueuedClosure => $job->closure,
            $job->class === InvokeQueuedClosure::class => ((array) $job->data)[0] ?? null,
            default => null,
        };
        if (!$closure instanceof SerializableClosure) {
            return null;
        }
        $function = new ReflectionFunction($closure->getClosure());
        $file = (string) $function->getFileName();

        // One that has been through a queue already, as a later link of a chain has, names its source as its file.
        return str_starts_with($file, '/') && mb_check_encoding($file, 'UTF-8')
            ? Str::chopStart($file, base_path() . '/') . ':' . (int) $function->getStartLine()
            : null;
    }
}
