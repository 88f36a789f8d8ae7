<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\FailedJobs\Providers;

use DateTimeInterface;
use Illuminate\Queue\Failed\DynamoDbFailedJobProvider;
use QueenMonitor\Sources\FailedJobs\Row;
use ReflectionProperty;
use Throwable;

/** Laravel's DynamoDB table. Its provider lists only the first megabyte, and deletes whichever failure an id has. */
final readonly class DynamoDbRecords implements Records
{
    public function __construct(
        private DynamoDbFailedJobProvider $provider,
    ) {}

    public function all(): iterable
    {
        $request = [
            'KeyConditionExpression' => 'application = :application',
            'ExpressionAttributeValues' => [':application' => ['S' => $this->setting('applicationName')]],
        ];
        do {
            $page = $this->call('query', $request);
            foreach ((array) data_get($page, 'Items') as $item) {
                yield self::record($item);
            }
            $request['ExclusiveStartKey'] = data_get($page, 'LastEvaluatedKey');
        } while ($request['ExclusiveStartKey'] !== null);
    }

    public function find(Row $row): ?object
    {
        // A usual read may still show a job that someone has just retried.
        $item = data_get($this->call('getItem', ['Key' => $this->key($row), 'ConsistentRead' => true]), 'Item');

        return $item !== null && ProviderRecords::isSame($row, self::record($item)) ? self::record($item) : null;
    }

    public function remove(Row $row): void
    {
        $record = $this->find($row);
        if ($record === null) {
            return;
        }
        try {
            $this->call('deleteItem', [
                'Key' => $this->key($row),
                'ConditionExpression' => '#at = :at AND #payload = :payload',
                'ExpressionAttributeNames' => ['#at' => 'failed_at', '#payload' => 'payload'],
                'ExpressionAttributeValues' => [
                    ':at' => ['N' => (string) strtotime($row->failedAt)],
                    ':payload' => ['S' => data_get($record, 'payload')],
                ],
            ]);
        } catch (Throwable $fault) {
            $code = method_exists($fault, 'getAwsErrorCode') ? $fault->getAwsErrorCode() : null;
            if ($code !== 'ConditionalCheckFailedException') {
                throw $fault;
            }
        }
    }

    /** @return array<string, array{S: mixed}> */
    private function key(Row $row): array
    {
        return ['application' => ['S' => $this->setting('applicationName')], 'uuid' => ['S' => $row->id]];
    }

    private static function record(mixed $item): object
    {
        return (object) [
            'id' => data_get($item, 'uuid.S'),
            'connection' => data_get($item, 'connection.S'),
            'queue' => data_get($item, 'queue.S'),
            'payload' => data_get($item, 'payload.S'),
            'exception' => data_get($item, 'exception.S'),
            'failed_at' => date(DateTimeInterface::ISO8601, (int) data_get($item, 'failed_at.N')),
        ];
    }

    /** @param array<string, mixed> $request */
    private function call(string $operation, array $request): mixed
    {
        /** @var callable(array<string, mixed>): mixed $call */
        $call = [$this->setting('dynamo'), $operation];

        return $call(['TableName' => $this->setting('table'), ...$request]);
    }

    private function setting(string $name): mixed
    {
        return (new ReflectionProperty(DynamoDbFailedJobProvider::class, $name))->getValue($this->provider);
    }
}
