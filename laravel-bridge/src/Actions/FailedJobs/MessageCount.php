<?php

declare(strict_types=1);

namespace QueenMonitor\Actions\FailedJobs;

use Illuminate\Support\Str;
use JsonSerializable;
use QueenMonitor\Native\Answers\FailedLine;

/** Failed jobs of one class whose messages differ only in ids. An ellipsis stands for an id that varies. */
final class MessageCount implements JsonSerializable
{
    public int $jobs = 1;

    public function __construct(
        public readonly string $class,
        public readonly ?string $exception = null,
        public ?string $message = null,
        private readonly string $pattern = '',
        private readonly string $shape = '',
    ) {}

    public static function of(FailedLine $line): self
    {
        return new self($line->class, $line->exception, $line->message, (string) $line->pattern, (string) $line->shape);
    }

    public function key(): string
    {
        return "{$this->class}\0{$this->exception}\0{$this->pattern}";
    }

    public function ids(): int
    {
        return substr_count($this->pattern, '…');
    }

    /** A number that could be an HTTP error is an id after all, where others have an id in its place. */
    public function covers(self $other): bool
    {
        return (
            [$this->class, $this->exception, $this->shape] === [$other->class, $other->exception, $other->shape]
            && Str::is(strtr($this->pattern, ['…' => '*']), $other->pattern)
        );
    }

    public function add(self $other): void
    {
        $this->message = $this->message === $other->message ? $this->message : $this->pattern;
        $this->jobs += $other->jobs;
    }

    /** @return array{class: string, exception: ?string, message: ?string, jobs: int} */
    public function jsonSerialize(): array
    {
        return [
            'class' => $this->class,
            'exception' => $this->exception,
            'message' => $this->message,
            'jobs' => $this->jobs,
        ];
    }
}
