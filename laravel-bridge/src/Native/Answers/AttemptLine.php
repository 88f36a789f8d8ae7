<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class AttemptLine implements \JsonSerializable
{
    public function __construct(
        public string $jobId,
        /** The job that dispatched it, or that came before it in its chain. */
        public ?string $parentId,
        /** The failed job that Horizon made this copy of, to retry it. */
        public ?string $retryOf,
        public ?string $batchId,
        /** How many links of its chain come after it, if any do and that is known. */
        public ?int $laterLinks,
        public ?string $class,
        public ?string $connection,
        public ?string $queue,
        public int $attempt,
        /** @var 'processed'|'released'|'retried'|'failed'|'timed_out'|'crashed'|null Null while it is still running. */
        public ?string $outcome,
        /** It counts as processed, but its `handle()` never ran. */
        public bool $skipped,
        /** @var 'exception'|'timeout'|'out_of_memory'|'fatal'|'exit'|'killed'|'manual'|'exhausted'|'other'|'lost'|null */
        public ?string $cause,
        public string $summary,
        /** These four are of its cause, or without one of what it reported. */
        public ?string $exception,
        public ?string $message,
        public ?string $place,
        /** @var list<string> */
        public array $frames,
        /** An exception that did not end it: one that it reported, or that a middleware swallowed. */
        public ?Reported $reported,
        /** For "attempted too many times", in a job's report: what ended its earlier attempts. */
        public ?string $explanation,
        /** The id of its failure group. */
        public ?string $group,
        public bool $overran,
        /** It is the first attempt after a retry by hand. */
        public bool $manualRetry,
        /** @var list<string> */
        public array $tags,
        public string $host,
        public ?string $release,
        public ?string $dispatchedAt,
        /** When `queue:retry` last ran for its job. */
        public ?string $retriedAt,
        public string $startedAt,
        /** From when it became due, where that can be known. */
        public ?int $waitMs,
        public int|float|null $runtimeMs,
        public ?int $memoryBytes,
        /** How much more PHP held at its end than at its start. Under 4 KB is 0. */
        public ?int $memoryKeptBytes,
        public ?int $queries,
        public int|float|null $queryMs,
        /** Through curl, or through Laravel's HTTP client. */
        public ?int $httpCalls,
        public int|float|null $httpMs,
        public ?RepeatedQuery $repeatedQuery,
        public OriginLine $origin,
        /** Of one that went wrong, was slow for its class, or still runs. */
        public ?StoryLine $story,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            jobId: $json['job_id'],
            parentId: $json['parent_id'] ?? null,
            retryOf: $json['retry_of'] ?? null,
            batchId: $json['batch_id'] ?? null,
            laterLinks: $json['later_links'] ?? null,
            class: $json['class'] ?? null,
            connection: $json['connection'] ?? null,
            queue: $json['queue'] ?? null,
            attempt: $json['attempt'],
            outcome: $json['outcome'] ?? null,
            skipped: $json['skipped'],
            cause: $json['cause'] ?? null,
            summary: $json['summary'],
            exception: $json['exception'] ?? null,
            message: $json['message'] ?? null,
            place: $json['place'] ?? null,
            frames: $json['frames'],
            reported: isset($json['reported']) ? Reported::from($json['reported']) : null,
            explanation: $json['explanation'] ?? null,
            group: $json['group'] ?? null,
            overran: $json['overran'],
            manualRetry: $json['manual_retry'],
            tags: $json['tags'],
            host: $json['host'],
            release: $json['release'] ?? null,
            dispatchedAt: $json['dispatched_at'] ?? null,
            retriedAt: $json['retried_at'] ?? null,
            startedAt: $json['started_at'],
            waitMs: $json['wait_ms'] ?? null,
            runtimeMs: $json['runtime_ms'] ?? null,
            memoryBytes: $json['memory_bytes'] ?? null,
            memoryKeptBytes: $json['memory_kept_bytes'] ?? null,
            queries: $json['queries'] ?? null,
            queryMs: $json['query_ms'] ?? null,
            httpCalls: $json['http_calls'] ?? null,
            httpMs: $json['http_ms'] ?? null,
            repeatedQuery: isset($json['repeated_query']) ? RepeatedQuery::from($json['repeated_query']) : null,
            origin: OriginLine::from($json['origin']),
            story: isset($json['story']) ? StoryLine::from($json['story']) : null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'job_id' => $this->jobId,
            'parent_id' => $this->parentId,
            'retry_of' => $this->retryOf,
            'batch_id' => $this->batchId,
            'later_links' => $this->laterLinks,
            'class' => $this->class,
            'connection' => $this->connection,
            'queue' => $this->queue,
            'attempt' => $this->attempt,
            'outcome' => $this->outcome,
            'skipped' => $this->skipped,
            'cause' => $this->cause,
            'summary' => $this->summary,
            'exception' => $this->exception,
            'message' => $this->message,
            'place' => $this->place,
            'frames' => $this->frames,
            'reported' => $this->reported,
            'explanation' => $this->explanation,
            'group' => $this->group,
            'overran' => $this->overran,
            'manual_retry' => $this->manualRetry,
            'tags' => $this->tags,
            'host' => $this->host,
            'release' => $this->release,
            'dispatched_at' => $this->dispatchedAt,
            'retried_at' => $this->retriedAt,
            'started_at' => $this->startedAt,
            'wait_ms' => $this->waitMs,
            'runtime_ms' => $this->runtimeMs,
            'memory_bytes' => $this->memoryBytes,
            'memory_kept_bytes' => $this->memoryKeptBytes,
            'queries' => $this->queries,
            'query_ms' => $this->queryMs,
            'http_calls' => $this->httpCalls,
            'http_ms' => $this->httpMs,
            'repeated_query' => $this->repeatedQuery,
            'origin' => $this->origin,
            'story' => $this->story,
        ];
    }
}
