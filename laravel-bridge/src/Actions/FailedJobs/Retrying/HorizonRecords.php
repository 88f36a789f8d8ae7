<?php

declare(strict_types=1);

namespace QueenMonitor\Actions\FailedJobs\Retrying;

use Closure;
use Illuminate\Contracts\Container\Container;
use QueenMonitor\Servers\Unanswered;
use ReflectionProperty;
use Throwable;

/** What Horizon remembers of a job: by default for a week after a failure, and else for an hour. */
final class HorizonRecords
{
    private const REPOSITORY = 'Laravel\Horizon\Contracts\JobRepository';

    private ?object $slim = null;

    public function __construct(
        private readonly Container $container,
    ) {}

    /**
     * Asked for every job, so it reads as little as it can.
     *
     * @return ?bool Null if Horizon does not have it as failed, or is not installed.
     * @throws NotRetryable
     */
    public function hasCopies(string $id): ?bool
    {
        $record = $this->ask(fn(): object => $this->slim ??= $this->slim(), 'findFailed', $id);

        return $record === null ? null : self::copies($record) !== [];
    }

    /**
     * @return array{status: string, retry_of: ?string, copies: array<string, string>}|null With each copy's status.
     * @throws NotRetryable
     */
    public function find(string $id): ?array
    {
        $record = data_get($this->ask($this->repository(...), 'getJobs', [$id]), '0');
        if ($record === null) {
            return null;
        }

        return [
            'status' => (string) data_get($record, 'status'),
            'retry_of' => JobPayload::of((string) data_get($record, 'payload'))?->text('retry_of'),
            'copies' => self::copies($record),
        ];
    }

    /** @return array<string, string> */
    private static function copies(mixed $record): array
    {
        /** @var list<array{id: string, status: string}> $copies */
        $copies = (array) json_decode((string) data_get($record, 'retried_by'), true);

        return array_column($copies, 'status', 'id');
    }

    /**
     * @param Closure(): object $repository
     * @throws NotRetryable
     */
    private function ask(Closure $repository, string $method, mixed $argument): mixed
    {
        if (!$this->container->bound(self::REPOSITORY)) {
            return null;
        }
        try {
            /** @var callable(mixed): mixed $call */
            $call = [$repository(), $method];

            return $call($argument);
        } catch (Throwable $fault) {
            throw new NotRetryable('Whether Horizon has retried it is unknown (' . Unanswered::quote($fault) . ').');
        }
    }

    /** A copy of the repository that leaves each job's payload and exception in Redis. */
    private function slim(): object
    {
        $slim = clone $this->repository();
        if (property_exists($slim, 'keys')) {
            (new ReflectionProperty($slim, 'keys'))->setValue($slim, ['id', 'status', 'retried_by']);
        }

        return $slim;
    }

    private function repository(): object
    {
        return $this->container->make(self::REPOSITORY);
    }
}
