<?php

declare(strict_types=1);

namespace QueenMonitor\FailedJobs\Sources;

use Illuminate\Contracts\Container\Container;
use Illuminate\Database\Connection;
use Illuminate\Database\Query\Builder;
use Illuminate\Queue\Failed\DatabaseFailedJobProvider;
use Illuminate\Queue\Failed\DatabaseUuidFailedJobProvider;
use Illuminate\Queue\Failed\FailedJobProviderInterface;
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
        try {
            /** @var FailedJobProviderInterface $provider */
            $provider = $this->container->make('queue.failer');
            $isTable =
                $provider instanceof DatabaseUuidFailedJobProvider || $provider instanceof DatabaseFailedJobProvider;
            /** @var ?Builder $table Earlier Laravels keep the method to themselves. */
            $table = $isTable ? (new ReflectionMethod($provider, 'getTable'))->invoke($provider) : null;
        } catch (Throwable $fault) {
            throw new Unavailable(
                'unavailable',
                'The failed jobs cannot be read ('
                . Unanswered::quote($fault)
                . '). Check `failed` in config/queue.php.',
            );
        }
        if ($provider instanceof NullFailedJobProvider) {
            throw new Unavailable(
                'invalid',
                'This application keeps no failed jobs. Set QUEUE_FAILED_DRIVER=database-uuids.',
            );
        }
        $database = $table?->getConnection();

        return $database instanceof Connection
            ? new TableSource(
                $database,
                Settings::typed($table?->from),
                $provider instanceof DatabaseUuidFailedJobProvider ? 'uuid' : 'id',
                $this->container->make(BoundedDatabase::class),
                new TableTaker($database, Settings::typed($table?->from)),
            )
            : new ListSource($provider);
    }
}
