<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\FailedJobs\Providers;

use Illuminate\Contracts\Container\Container;
use Illuminate\Database\Connection;
use Illuminate\Database\Query\Builder;
use Illuminate\Queue\Failed\DatabaseFailedJobProvider;
use Illuminate\Queue\Failed\DatabaseUuidFailedJobProvider;
use Illuminate\Queue\Failed\DynamoDbFailedJobProvider;
use Illuminate\Queue\Failed\FailedJobProviderInterface;
use Illuminate\Queue\Failed\FileFailedJobProvider;
use Illuminate\Queue\Failed\NullFailedJobProvider;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\BoundedDatabase;
use QueenMonitor\Servers\Unanswered;
use QueenMonitor\Settings\Settings;
use ReflectionMethod;
use Throwable;

/** Chooses how the application's failed-job provider is read and changed. */
final readonly class SourceOpener
{
    public function __construct(
        private Container $container,
    ) {}

    /** @throws Unavailable */
    public function open(): Source
    {
        [$outer, $inner, $table] = $this->providers();
        $database = $table?->getConnection();
        if ($database instanceof Connection) {
            $name = Settings::typed($table?->from);

            return new TableSource(
                $database,
                $name,
                $inner instanceof DatabaseUuidFailedJobProvider ? 'uuid' : 'id',
                $this->container->make(BoundedDatabase::class),
                $outer === $inner ? new TableTaker($database, $name) : new WrappedTableTaker($outer, $database, $name),
            );
        }
        $records = self::records($inner);
        $through = match (true) {
            $outer !== $inner => new ProviderRecords($outer),
            $records instanceof ProviderRecords => $records,
            default => null,
        };

        return new ListSource($records, new ListTaker($records, $through));
    }

    /**
     * The payloads that have this text, and perhaps a few more. It goes through every failed job.
     *
     * @return iterable<string>
     * @throws Unavailable
     */
    public function payloadsWith(string $text): iterable
    {
        [, $inner, $table] = $this->providers();
        try {
            $records = $table?->select(['id', 'payload'])->where('payload', 'like', "%{$text}%")->lazyById(100);
            foreach ($records ?? self::records($inner)->all() as $record) {
                if (str_contains($payload = (string) data_get($record, 'payload'), $text)) {
                    yield $payload;
                }
            }
        } catch (Throwable $fault) {
            throw self::unreadable($fault);
        }
    }

    /**
     * @return array{FailedJobProviderInterface, FailedJobProviderInterface, ?Builder} The application's provider, the
     *     one that keeps the jobs, and its table.
     * @throws Unavailable
     */
    private function providers(): array
    {
        try {
            /** @var FailedJobProviderInterface $outer */
            $outer = $this->container->make('queue.failer');
            $inner = Wrappers::innermost($outer);
            $isTable = $inner instanceof DatabaseUuidFailedJobProvider || $inner instanceof DatabaseFailedJobProvider;
            /** @var ?Builder $table Earlier Laravels keep the method to themselves. */
            $table = $isTable ? (new ReflectionMethod($inner, 'getTable'))->invoke($inner) : null;
        } catch (Throwable $fault) {
            throw self::unreadable($fault);
        }
        if ($inner instanceof NullFailedJobProvider) {
            throw new Unavailable(
                'invalid',
                'This application keeps no failed jobs. Set QUEUE_FAILED_DRIVER=database-uuids.',
            );
        }

        return [$outer, $inner, $table];
    }

    /** A subclass that lists, finds or forgets in its own way is taken at its word. */
    private static function records(FailedJobProviderInterface $provider): Records
    {
        $owners = array_values(array_unique(array_map(
            static fn(string $method): string => (new ReflectionMethod($provider, $method))->class,
            ['all', 'find', 'forget'],
        )));

        return match (true) {
            $provider instanceof FileFailedJobProvider && $owners === [FileFailedJobProvider::class] => new FileRecords(
                $provider,
            ),
            $provider instanceof DynamoDbFailedJobProvider && $owners === [DynamoDbFailedJobProvider::class]
                => new DynamoDbRecords($provider),
            default => new ProviderRecords($provider),
        };
    }

    private static function unreadable(Throwable $fault): Unavailable
    {
        return new Unavailable(
            'unavailable',
            'The failed jobs cannot be read (' . Unanswered::quote($fault) . '). Check `failed` in config/queue.php.',
        );
    }
}
