<a class="id" href="{{ $address->job($id) }}">{{ $id }}</a>
