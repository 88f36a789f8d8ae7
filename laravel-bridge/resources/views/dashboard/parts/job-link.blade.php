<a class="id" href="{{ $address->to('failures/job', ['id' => $id]) }}">{{ $id }}</a>
