<?php

declare(strict_types=1);

namespace QueenMonitor\Recording;

use Illuminate\Bus\PendingBatch;
use Illuminate\Events\CallQueuedListener;
use Illuminate\Events\InvokeQueuedClosure;
use Illuminate\Queue\CallQueuedClosure;
use Illuminate\Support\Arr;
use Illuminate\Support\Str;
use Laravel\SerializableClosure\SerializableClosure;
use Laravel\SerializableClosure\Support\ReflectionClosure;
use ReflectionFunction;

/** Where a queued closure was written. Only its dispatch knows: a worker compiles it from its source alone. */
final class ClosurePlace
{
    /** As many as the extension reads: of all places, and of a source for its checksum. */
    private const MAX_BYTES = 1024;
    private const SUMMED_BYTES = 200;

    /** Enough to reach the batch's `dispatch()`. */
    private const MAX_FRAMES = 40;

    private mixed $batchId = null;

    private string $callbacks = '';

    /** A line with the job's own `file:line` if it is a closure, and then one for each callback of its batch. */
    public function of(object $job): string
    {
        $batchId = get_object_vars($job)['batchId'] ?? null;
        if ($batchId !== $this->batchId) {
            [$this->batchId, $this->callbacks] = [$batchId, $batchId === null ? '' : self::ofCallbacks()];
        }
        $closure = match (true) {
            $job instanceof CallQueuedClosure => $job->closure,
            $job instanceof CallQueuedListener && $job->class === InvokeQueuedClosure::class => ((array) $job->data)[0]
                ?? null,
            default => null,
        };
        $own = $closure instanceof SerializableClosure ? self::place($closure) : '';

        return (strlen($own) + strlen($this->callbacks)) > self::MAX_BYTES ? $own : $own . $this->callbacks;
    }

    /** Any job of the batch may be the one to run them, and no event tells of a batch before its jobs are pushed. */
    private static function ofCallbacks(): string
    {
        /** @var list<array{object?: object}> $callers */
        $callers = debug_backtrace(DEBUG_BACKTRACE_PROVIDE_OBJECT | DEBUG_BACKTRACE_IGNORE_ARGS, self::MAX_FRAMES);
        $batches = array_filter(array_column($callers, 'object'), static fn($own) => $own instanceof PendingBatch);
        $lines = '';
        foreach (Arr::flatten(array_values($batches)[0]->options ?? [], 1) as $callback) {
            if ($callback instanceof SerializableClosure && ($place = self::place($callback)) !== '') {
                $source = (string) (new ReflectionClosure($callback->getClosure()))->getCode();
                $lines .= "\n" . hash('crc32b', substr($source, 0, self::SUMMED_BYTES)) . " {$place}";
            }
        }

        return $lines;
    }

    /** From the application's root. */
    private static function place(SerializableClosure $closure): string
    {
        $function = new ReflectionFunction($closure->getClosure());
        $file = (string) $function->getFileName();

        // One that has been through a queue already, as a later link of a chain has, names its source as its file.
        return str_starts_with($file, '/') && mb_check_encoding($file, 'UTF-8')
            ? Str::chopStart($file, base_path() . '/') . ':' . (int) $function->getStartLine()
            : '';
    }
}
